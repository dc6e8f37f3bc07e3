"""Dialogues that follow from a rule's logic. Their labels are exact, since nobody has to guess them."""

import itertools
import random
from collections.abc import Iterator, Sequence

from labeling.records import Turn, Utterance
from labeling.rulebook.logic import still_open, verdict
from labeling.rulebook.rules import BookRule
from segmenter.english.questions import retell
from segmenter.english.words import content_stems

_MOST_STATES = 60
_TRIES_FOR_SCENARIOS = 12


def simulate(rules: Sequence[BookRule]) -> Iterator[Utterance]:
    """Yield each rule's dialogues: with no scenario, with some facts volunteered, and with another rule's question."""
    for rule in rules:
        generator = random.Random(f"{rule.rule_text}\0{rule.question}")
        yield from itertools.islice(_states(rule, {}), _MOST_STATES)
        openings = {_volunteered(rule, generator): None for _ in range(_TRIES_FOR_SCENARIOS)}
        for told in filter(None, openings):
            states = list(itertools.islice(_states(rule, dict(told)), _MOST_STATES))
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


def _volunteered(rule: BookRule, generator: random.Random) -> tuple[tuple[str, bool], ...]:
    """One or two conditions that a person might state unasked, each with its truth."""
    chosen = generator.sample(rule.conditions, min(len(rule.conditions), generator.choice((1, 1, 2))))
    told = sorted((condition.id, generator.random() < 0.6) for condition in chosen)
    return tuple(fact for fact in told if retell(*turn_for(rule, *fact)))


def _states(rule: BookRule, told: dict[str, bool]) -> Iterator[Utterance]:
    """Every point of every dialogue, the shortest first. Each turn asks the first condition that still matters."""
    evidence = tuple(turn_for(rule, *fact) for fact in told.items())
    scenario = " ".join(retell(*turn) or "" for turn in evidence)
    waiting: list[dict[str, bool]] = [{}]
    for answered in waiting:
        history = tuple(turn_for(rule, *fact) for fact in answered.items())
        state = Utterance(rule.rule_text, rule.question, scenario, history, evidence, simulated=True)
        if (outcome := verdict(rule.logic, told | answered)) is not None:
            yield state._replace(decision="yes" if outcome else "no")
            continue
        asked = still_open(rule.logic, told | answered)[0]
        yield state._replace(decision="inquire", follow_up=rule.condition(asked).question)
        waiting += [answered | {asked: holds} for holds in (True, False)]
