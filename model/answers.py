"""What a reader gives back: the answer, and why."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from labeling.rulebook.rules import BookRule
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


class Reason(NamedTuple):
    """A condition that is settled, and the words that settled it."""

    condition: str
    """Its id."""
    quote: str
    holds: bool
    settled_by: str
    """Such as `turn 1` or `scenario`."""
    words: str
    probability: float = 1.0


class Explained(Answer):
    """An `Answer` that says why. It is an inquiry with no `follow_up` where nothing is left that could be asked."""

    reasons: Sequence[Reason] = ()
    """For a verdict, the conditions that decided it. For an inquiry, those that are settled so far."""
    depends_on: Sequence[str] = ()
    """For an inquiry, the quotes of the conditions that can still change the answer."""
    rule: BookRule | None = None
    """The rulebook's rule that was used."""

    def with_reasons(self, reasons: Sequence[Reason], depends_on: Sequence[str], rule: BookRule | None = None) -> Self:
        """Set the attributes that a plain `Answer` lacks, and return this answer."""
        self.reasons, self.depends_on, self.rule = reasons, depends_on, rule
        return self

    @property
    def text(self) -> str:
        """As for an `Answer`; or where there is nothing left to ask, a sentence on what the answer depends on."""
        if self.decision != "inquire" or self.follow_up or not self.depends_on:
            return super().text
        return f"It depends on {' and '.join(f'“{quote}”' for quote in self.depends_on)}."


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
