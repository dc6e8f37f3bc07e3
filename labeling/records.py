"""The records that labelling reads."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple, Self

DECISIONS = ("yes", "no", "inquire", "irrelevant")
STATES = ("entailment", "contradiction", "neutral")


class Turn(NamedTuple):
    """A follow-up question and the person's answer."""

    question: str
    answer: bool


class Reading(StrEnum):
    """How a reply was read, or why it was not."""

    WORDS = "plain words"
    WORDS_IN_PART = "plain words in part"
    NUMBERS = "numbers"
    ENTAILMENT = "entailment"
    CORRECTED = "set by a person"
    UNSURE = "unsure"
    ASKS_BACK = "asks back"
    SAYS_BOTH = "says both"
    NUMBERS_IN_DOUBT = "numbers do not settle it"
    NEGATIVE_QUESTION = "negative question"
    OPEN_QUESTION = "not a yes-or-no question"
    TWO_QUESTIONS = "two questions in one message"
    NO_WORDS = "no words"
    NOT_UNDERSTOOD = "not understood"


FOR_THE_MODEL = frozenset({Reading.NOT_UNDERSTOOD, Reading.WORDS_IN_PART})
"""The readings of replies that have words which only an entailment model can account for."""


class Reply(NamedTuple):
    """A follow-up question, the person's own words, and what they were taken to mean."""

    question: str
    text: str
    answer: bool | None
    """None if the reply is unread."""
    reading: str
    """One of `Reading`."""


def history_of(turns: Iterable[Turn | Reply]) -> tuple[Turn, ...]:
    """Return the turns that have an answer. An unread reply is no turn of a history."""
    return tuple([Turn(turn.question, turn.answer) for turn in turns if turn.answer is not None])


class Utterance(NamedTuple):
    """One point in a dialogue about a rule text, and what the reader should say next."""

    rule_text: str
    question: str
    scenario: str = ""
    history: Sequence[Turn] = ()
    evidence: Sequence[Turn] | None = None
    """The questions that the scenario answers. None means that nobody recorded them."""
    decision: str | None = None
    """One of `DECISIONS`, or None when unlabelled."""
    follow_up: str | None = None
    utterance_id: str = ""
    tree_id: str = ""
    source_url: str | None = None
    split: str = "train"
    replies: Sequence[Reply] = ()
    """Every turn so far in the person's own words, unread ones too. Empty if the data says only Yes and No."""
    simulated: bool = False
    """Whether it was made from a rulebook's logic, and said by nobody."""

    @property
    def needs_scenario_labels(self) -> bool:
        """Whether it has a scenario, and nobody recorded what that settles."""
        return self.evidence is None and bool(self.scenario)

    def with_turns(self, turns: Sequence[Turn | Reply]) -> Self:
        """Return this utterance with the `history` and the `replies` that these turns give."""
        if all(type(turn) is Turn for turn in turns):
            return self._replace(history=tuple(turns), replies=())  # type: ignore[arg-type]
        replies = tuple(
            turn
            if isinstance(turn, Reply)
            else Reply(turn.question, "Yes" if turn.answer else "No", turn.answer, Reading.WORDS)
            for turn in turns
        )
        return self._replace(history=history_of(replies), replies=replies)

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        """From a row of the `utterances/` or `labels/` table."""
        evidence = row.get("evidence")
        return cls(
            row["rule_text"],
            row["question"],
            row["scenario"],
            _turns(row["history"]),
            None if evidence is None else _turns(evidence),
            row["decision"],
            row["follow_up"],
            row["utterance_id"],
            row["tree_id"],
            row["source_url"],
            row["split"],
            tuple([Reply(**reply) for reply in row.get("replies") or ()]),
            bool(row.get("simulated")),
        )


def _turns(rows: Sequence[Mapping[str, Any]]) -> tuple[Turn, ...]:
    return tuple([Turn(row["question"], row["answer"]) for row in rows])
