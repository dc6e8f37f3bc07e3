"""Runs the examples that stand beside a rule."""

from collections.abc import Sequence
from typing import NamedTuple

from labeling.quotes import as_asked
from labeling.records import Utterance
from labeling.rulebook.file.examples import RuleExample
from labeling.rulebook.logic import verdict
from labeling.rulebook.rules import BookRule, Condition
from model.answers import Answer
from model.readers.rulebook.reader import RulebookAnswerer


class Trial(NamedTuple):
    """An example, and the answer that it got."""

    example: RuleExample
    answer: Answer

    @property
    def passed(self) -> bool:
        """Whether the expected answer is its decision, or its very text."""
        return as_asked(self.example.answer) in (self.answer.decision, as_asked(self.answer.text))


def run_example(answerer: RulebookAnswerer, rule: BookRule, example: RuleExample) -> Trial:
    """Return what the reader makes of one of a rule's examples."""
    utterance = Utterance(rule.rule_text, example.question, example.scenario, example.history)
    return Trial(example, answerer.answers([utterance], example.facts)[0])


def untested(rule: BookRule, trials: Sequence[Trial]) -> list[Condition]:
    """Return the conditions that no example depends on: each could be the other way round, and change no answer."""
    tested = set()
    for answer in (trial.answer for trial in trials if trial.answer.rule == rule):
        states = zip(rule.conditions, answer.units, strict=False)
        truths = {c.id: unit.state == "entailment" for c, unit in states if unit.state != "neutral"}
        outcome = verdict(rule.logic, truths)
        tested |= {name for name, truth in truths.items() if verdict(rule.logic, truths | {name: not truth}) != outcome}
    return [condition for condition in rule.conditions if condition.id not in tested]
