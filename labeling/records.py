"""The records that labelling reads."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

DECISIONS = ("yes", "no", "inquire", "irrelevant")
STATES = ("entailment", "contradiction", "neutral")


class Turn(NamedTuple):
    """A follow-up question and the person's answer."""

    question: str
    answer: bool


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
        )


def _turns(rows: Sequence[Mapping[str, Any]]) -> tuple[Turn, ...]:
    return tuple([Turn(row["question"], row["answer"]) for row in rows])
