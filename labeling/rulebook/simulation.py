"""Dialogues that follow from a rule's logic. Their labels are exact, since nobody has to guess them."""

import dataclasses
import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from labeling.question_writers import PatternWriter, Topic
from labeling.records import Turn, Utterance
from labeling.rulebook.facts.drawing import SIMULATED_DAY, draw
from labeling.rulebook.facts.fact import TODAY
from labeling.rulebook.facts.limits import exact, usual_values
from labeling.rulebook.rules import BookRule, Condition
from labeling.rulebook.standing import standing
from segmenter.english.questions import retell
from segmenter.english.words import content_stems

_MOST_STATES = 60
_TRIES_FOR_SCENARIOS = 12


class _Opening(NamedTuple):
    """What a person states unasked: some conditions, each with its truth, and some facts, each with its value."""

    scenario: str = ""
    conditions: tuple[tuple[str, bool], ...] = ()
    facts: tuple[tuple[str, float], ...] = ()


def with_questions(rule: BookRule) -> BookRule:
    """Return the rule with a yes-or-no question for each test too, since a trained reader asks no other kind."""

    def asked(condition: Condition) -> Condition:
        if not condition.test:
            return condition
        if [fact.type for fact in condition.test.facts] == ["boolean"]:
            (fact,) = condition.test.facts
            is_denied = not condition.test.truth(exact({fact.name: 1, TODAY.name: SIMULATED_DAY}))
            return dataclasses.replace(condition, question=fact.question, negated=is_denied)
        ((question, is_negated),) = PatternWriter().write([Topic(rule.rule_text, rule.span_of(condition))])
        return dataclasses.replace(condition, question=question, negated=bool(is_negated))

    return dataclasses.replace(rule, conditions=tuple(map(asked, rule.conditions)))


def simulate(rules: Sequence[BookRule]) -> Iterator[Utterance]:
    """Yield each rule's dialogues: with no scenario, with some facts volunteered, and with another rule's question."""
    usual = usual_values(test for rule in rules for test in rule.tests.values())
    for rule in map(with_questions, rules):
        generator = random.Random(f"{rule.rule_text}\0{rule.question}")
        yield from itertools.islice(_states(rule, _Opening()), _MOST_STATES)
        openings = {_volunteered(rule, usual, generator): None for _ in range(_TRIES_FOR_SCENARIOS)}
        for opening in (opening for opening in openings if opening.scenario):
            states = list(itertools.islice(_states(rule, opening), _MOST_STATES))
            yield from generator.sample(states, min(2, len(states)))
        stems = content_stems(f"{rule.rule_text} {rule.question}")
        for other in generator.sample(rules, min(len(rules), 10)):
            asked = content_stems(other.question)
            if len(asked - stems) >= max(2, len(asked) - 1):
                yield Utterance(rule.rule_text, other.question, evidence=(), decision="irrelevant", simulated=True)
                break


def turn_for(rule: BookRule, condition_id: str, holds: bool) -> Turn:
    """Return the turn that gives a condition this truth."""
    condition = rule.condition(condition_id)
    return Turn(condition.question, holds != condition.negated)


def _volunteered(rule: BookRule, usual: Mapping[str, float], generator: random.Random) -> _Opening:
    """One or two conditions. Of one with a test, the person tells the values."""
    chosen = generator.sample(rule.conditions, min(len(rule.conditions), generator.choice((1, 1, 2))))
    told = sorted((condition.id, generator.random() < 0.6) for condition in chosen if not condition.test)
    sentences = {fact: sentence for fact in told if (sentence := retell(*turn_for(rule, *fact)))}
    drawn = {name: one for c in chosen if c.test for name, one in draw(c.test, usual, generator).items()}
    scenario = " ".join([*sentences.values(), *(one.sentence for one in drawn.values())])
    return _Opening(scenario, tuple(sentences), tuple((name, one.value) for name, one in drawn.items()))


def _states(rule: BookRule, opening: _Opening) -> Iterator[Utterance]:
    """Every point of every dialogue, the shortest first. Each turn asks the first condition that still matters."""
    values = exact({TODAY.name: SIMULATED_DAY, **dict(opening.facts)})
    told = dict(standing(rule, dict(opening.conditions), values).truths) if opening.scenario else {}
    evidence = tuple(turn_for(rule, *fact) for fact in told.items())
    waiting: list[dict[str, bool]] = [{}]
    for answered in waiting:
        history = tuple(turn_for(rule, *fact) for fact in answered.items())
        state = Utterance(rule.rule_text, rule.question, opening.scenario, history, evidence, simulated=True)
        outcome, _, _, open_conditions, _ = standing(rule, told | answered, values)
        if outcome is not None:
            yield state._replace(decision="yes" if outcome else "no")
            continue
        yield state._replace(decision="inquire", follow_up=open_conditions[0].question)
        waiting += [answered | {open_conditions[0].id: holds} for holds in (True, False)]
