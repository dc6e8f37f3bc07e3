"""What a reader gives back: the answer, and why."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from segmenter.units import Span

COMBINATIONS = ("single", "all", "any", "mixed")


class UnitState(NamedTuple):
    """What a reader makes of one unit, `rule_text[start:end]`, and how sure it is."""

    start: int
    end: int
    text: str
    state: str
    """`entailment`, `contradiction` or `neutral`."""
    probability: float
    settled_by: str | None = None
    """Such as `turn 1` or `scenario`, if the reader can tell."""


class Logic(NamedTuple):
    """What a reader took the rule to mean."""

    conditions: list[int]
    """Indices of units."""
    combination: str
    """`single`, `all`, `any` or `mixed`."""
    outcome: str
    """The answer when the conditions are met: `yes` or `no`."""


class Answer(NamedTuple):
    """A reader's answer to one utterance: the decision, its probability, and the reasons for it."""

    decision: str
    """`yes`, `no`, `inquire` or `irrelevant`."""
    probability: float
    units: list[UnitState]
    """Empty if the reader gives no states."""
    logic: Logic | None = None
    follow_up: str | None = None
    span: Span | None = None
    """The words of the rule text that `follow_up` asks about."""

    @property
    def text(self) -> str:
        """The answer in ShARC's form: Yes, No, Irrelevant, or the follow-up question."""
        return self.follow_up if self.decision == "inquire" and self.follow_up else self.decision.title()


class Verdict(NamedTuple):
    """What a reader's `decide` says of one case. Only `decision` is needed."""

    decision: str
    """`yes`, `no`, `inquire` or `irrelevant`."""
    probability: float = 1.0
    units: Sequence[UnitState | str] = ()
    """Nothing, or for each of the case's units its `UnitState` or just one of `STATES`."""
    logic: Logic | None = None
    follow_up: str | None = None
    """The reader's own question. Without one, the bundle's span extractor and rephraser write it."""
    span: Span | None = None
    """The (start, end) of the words to ask about."""
    next_units: Mapping[int, float] | None = None
    """By unit index, the probability that the unit is the one to ask about. It guides the span extractor."""


def likeliest(names: Sequence[str], probabilities: Sequence[float]) -> tuple[str, float]:
    """Return the name with the highest probability, and that probability."""
    return max(zip(names, probabilities, strict=True), key=lambda pair: pair[1])
