"""One rule at one point of a dialogue: what is known, what to ask, and the answer."""

import functools
import math
from collections.abc import Mapping, Set
from dataclasses import dataclass

from labeling.records import STATES
from labeling.rulebook.facts.explaining import explained
from labeling.rulebook.facts.fact import Fact
from labeling.rulebook.logic import deciding, outline, verdict
from labeling.rulebook.rules import BookRule, Condition
from labeling.rulebook.standing import Standing, standing
from model.answers import Answer, Reason, UnitState
from model.certainty import inferred
from model.readers.rulebook.facts import KnownFacts


@dataclass(frozen=True)
class Position:
    """What a person has made of a `rule`: the conditions that they `answered`, by id, and its `facts`."""

    rule: BookRule
    answered: Mapping[str, Reason]
    facts: KnownFacts
    asked_in_vain: Set[str]
    rest_is_open: float
    """The probability that the person has settled nothing else. It is 1 only if nothing had to be inferred."""

    @functools.cached_property
    def standing(self) -> Standing:
        """What the logic makes of it."""
        return standing(self.rule, {name: reason.holds for name, reason in self.answered.items()}, self.facts.values)

    @functools.cached_property
    def questions(self) -> dict[str, list[Condition]]:
        """What is left to ask, in order, each with the open conditions that it bears on."""
        asked: dict[str, list[Condition]] = {}
        vague: dict[str, list[Condition]] = {}
        for condition in self.standing.open_conditions if self.rule.gives_verdicts else ():
            if condition.question and condition.id not in self.asked_in_vain:
                asked.setdefault(condition.question, []).append(condition)
            for fact in self.open_facts_of(condition):
                if question := self.facts.question_for(fact):
                    # A rough value may yet do, once the other facts are known.
                    is_vague = self.facts.replies.get(fact.name) == [None]
                    (vague if is_vague else asked).setdefault(question, []).append(condition)
        return asked | vague

    def open_facts_of(self, condition: Condition) -> list[Fact]:
        """Return the facts of a condition's test that can still change the verdict."""
        return [fact for fact in (condition.test.facts if condition.test else ()) if fact in self.standing.open_facts]

    def answer(self, of_rule: float = 1.0) -> Answer:
        """Return the answer. `of_rule` is the probability that the rule is the one asked about."""
        rule, (outcome, by_facts, truths, open_conditions, _) = self.rule, self.standing
        if not rule.gives_verdicts:  # Its questions may be as wrong as its logic.
            return Answer("inquire", of_rule, depends_on=[condition.quote for condition in rule.conditions], rule=rule)
        of_rule *= 1.0 if rule.is_checked else inferred(rule.certainty)
        reasons = {**self.answered, **{name: self._by_facts(name, holds) for name, holds in by_facts.items()}}
        units = [self._unit_state(condition, reasons.get(condition.id)) for condition in rule.conditions]
        answer = functools.partial(Answer, units=units, logic=outline(rule.logic, range(len(units))), rule=rule)
        if verdict(rule.logic, truths) is not None:
            decisive = [reasons[name] for name in deciding(rule.logic, truths)]
            return answer("yes" if outcome else "no", of_rule * self._probability(decisive), reasons=decisive)
        probability = of_rule * self._probability(list(reasons.values()), rule.facts)
        if outcome is not None:  # No test is settled by itself, but they cannot all go the other way.
            return answer("yes" if outcome else "no", probability, reasons=list(reasons.values()))
        follow_up = next(iter(self.questions), None)
        return answer(
            "inquire",
            probability * self.rest_is_open,
            follow_up=follow_up,
            span=rule.span_of(self.questions[follow_up][0]) if follow_up else None,
            reasons=list(reasons.values()),
            depends_on=[condition.quote for condition in open_conditions],
        )

    def _probability(self, reasons: list[Reason], facts: tuple[Fact, ...] = ()) -> float:
        """A fact counts once, however many tests have it."""
        tested = [reason.condition for reason in reasons if reason.condition in self.standing.by_facts]
        names = {fact.name for fact in (*facts, *(fact for name in tested for fact in self.rule.tests[name].facts))}
        of_facts = [self.facts.told[name].probability for name in sorted(names & self.facts.told.keys())]
        return math.prod([*of_facts, *(reason.probability for reason in reasons if reason.condition not in tested)])

    def _by_facts(self, name: str, holds: bool) -> Reason:
        test, told = self.rule.tests[name], self.facts.told
        used = {fact.name: told[fact.name] for fact in test.facts if fact.name in told}
        words = explained(test, holds, self.facts.values, {fact: one.origin for fact, one in used.items()})
        settled_by = ", ".join(dict.fromkeys(one.settled_by for one in used.values())) or "facts"
        probability = math.prod(one.probability for one in used.values())
        return Reason(name, self.rule.condition(name).quote, holds, settled_by, words, probability)

    def _unit_state(self, condition: Condition, reason: Reason | None) -> UnitState:
        unit = (*self.rule.span_of(condition), condition.quote)
        if reason is None:
            return UnitState(*unit, "neutral", self.rest_is_open)
        return UnitState(*unit, STATES[not reason.holds], reason.probability, reason.settled_by, reason.words)
