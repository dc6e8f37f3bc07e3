"""What a reader gives back: the answer, and why."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from segmenter.units import Span


class UnitState(NamedTuple):
    start: int
    end: int
    text: str
    state: str
    """`entailment`, `contradiction` or `neutral`."""
    probability: float
    settled_by: str | None = None
    """Such as `turn 1` or `scenario`. Only the factored reader can tell."""


class Logic(NamedTuple):
    """What the factored reader took the rule to mean."""

    conditions: list[int]
    """Indices of units."""
    combination: str
    """`single`, `all`, `any` or `mixed`."""
    outcome: str
    """The answer when the conditions are met: `yes` or `no`."""


class Answer(NamedTuple):
    decision: str
    """`yes`, `no`, `inquire` or `irrelevant`."""
    probability: float
    units: list[UnitState]
    logic: Logic | None = None
    follow_up: str | None = None
    span: Span | None = None
    """The words of the rule text that `follow_up` asks about."""

    @property
    def text(self) -> str:
        """The answer in ShARC's form: Yes, No, Irrelevant, or the follow-up question."""
        return self.follow_up if self.decision == "inquire" and self.follow_up else self.decision.title()


class Verdict(NamedTuple):
    """A decision model's answer, before any question is written."""

    answer: Answer
    next_units: Mapping[int, float] | None = None
    """For each unit, the probability that it is the one to ask about, if the model knows."""


def likeliest(names: Sequence[str], probabilities: Sequence[float]) -> tuple[str, float]:
    return max(zip(names, probabilities, strict=True), key=lambda pair: pair[1])
