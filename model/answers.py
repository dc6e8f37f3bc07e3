"""What a reader gives back: the answer, and why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from labeling.rulebook.formulas import as_data
from labeling.rulebook.logic import Logic
from labeling.rulebook.rules import BookRule
from segmenter.units import Span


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
    words: str | None = None
    """The person's words that settled it."""


class Reason(NamedTuple):
    """A condition that is settled, and the words that settled it."""

    condition: str
    """Its id in the rulebook, or the index of its unit."""
    quote: str
    holds: bool
    settled_by: str
    """Such as `turn 1` or `scenario`."""
    words: str
    probability: float = 1.0


class UnreadReply(NamedTuple):
    """A turn whose reply is neither yes nor no, and so settles nothing."""

    turn: int
    """Its place in the history, from 1."""
    question: str
    words: str
    reading: str
    """Why, such as `unsure` for "I don't know", or `not understood`."""


@dataclass(frozen=True)
class Answer:
    """Any reader's answer to one utterance: the decision, its probability, and the reasons for it."""

    decision: str
    """`yes`, `no`, `inquire` or `irrelevant`."""
    probability: float
    units: Sequence[UnitState] = ()
    """Empty if the reader gives no states."""
    logic: Logic | None = None
    follow_up: str | None = None
    """An inquiry has none where nothing is left that could be asked."""
    span: Span | None = None
    """The words of the rule text that `follow_up` asks about."""
    reasons: Sequence[Reason] = ()
    """The conditions that are settled. For a rulebook's verdict, only those that decided it."""
    depends_on: Sequence[str] = ()
    """For an inquiry, the quotes of the conditions that can still change the answer, if the reader can tell."""
    rule: BookRule | None = None
    """The rulebook's rule that was used."""
    unread: Sequence[UnreadReply] = ()
    """The history's replies that settle nothing. To try again, add a turn with the same question."""

    @property
    def text(self) -> str:
        """Yes, No, Irrelevant or the follow-up question; or with nothing left to ask, what the answer depends on."""
        if self.rule and self.rule.review:
            return "This rule awaits a person's review, so it gives no answer yet."
        depends = f"It depends on {' and '.join(f'“{quote}”' for quote in self.depends_on)}." * bool(self.depends_on)
        if self.rule and not self.rule.gives_verdicts:
            return f"{depends} This rule needs a person's check, so it gives no verdict yet.".strip()
        return (self.decision == "inquire" and (self.follow_up or depends)) or self.decision.title()

    @property
    def notice(self) -> str | None:
        """What to show beside the `text`, if it is from a draft."""
        return None if not self.rule or self.rule.is_checked else "This is from a drafted rule that nobody has checked."

    def to_dict(self) -> dict[str, Any]:
        """Return the `text`, the `notice` and every field as plain JSON. Of the `rule`, it has only a summary."""
        rule = self.rule
        return {
            "decision": self.decision,
            "text": self.text,
            "notice": self.notice,
            "probability": self.probability,
            "follow_up": self.follow_up,
            "span": self.span and list(self.span),
            "reasons": [reason._asdict() for reason in self.reasons],
            "depends_on": list(self.depends_on),
            "unread": [reply._asdict() for reply in self.unread],
            "units": [unit._asdict() for unit in self.units],
            "logic": self.logic and self.logic._asdict(),
            "rule": rule
            and {
                "id": rule.id or None,
                "rule_text": rule.rule_text,
                "question": rule.question,
                "logic": as_data(rule.logic),
                "review": rule.review or None,
                "checked": rule.is_checked,
            },
        }


@dataclass(frozen=True)
class Screening:
    """Where every rule of a rulebook stands for one person."""

    answers: Mapping[str, Answer]
    """By each rule's id, or if it has none, its question."""
    follow_up: str | None
    """The question that is expected to settle most, or None if nothing is left to ask."""
    unread: Sequence[UnreadReply] = ()

    def to_dict(self) -> dict[str, Any]:
        """Return every field as plain JSON."""
        answers = {name: answer.to_dict() for name, answer in self.answers.items()}
        return {"answers": answers, "follow_up": self.follow_up, "unread": [reply._asdict() for reply in self.unread]}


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
