"""A conversation about a passage, as in CoQA and QuAC."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from segmenter.units import Span


class Reply(NamedTuple):
    """The answer to one question."""

    text: str
    kind: str = "span"
    """`span`, `unknown`, `yes` or `no`."""
    span: Span | None = None
    """Where in the passage the answer is."""


class Conversation(NamedTuple):
    """A passage and the questions asked about it, in order."""

    passage: str
    questions: Sequence[str]
    replies: Sequence[Reply] = ()
    """The answers so far. A question's own answer, and those after it, are never part of its input."""
    references: Sequence[Sequence[str]] = ()
    """For each question, the answers that a prediction is scored against."""

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        """From a row of `conversations/`."""
        turns = row["turns"]
        replies = []
        for turn in turns:
            if turn["kind"]:
                span = None if turn["span_start"] is None else (turn["span_start"], turn["span_end"])
                replies.append(Reply(turn["answer"], turn["kind"], span))
        questions, references = [turn["question"] for turn in turns], [turn["references"] for turn in turns]
        return cls(row["passage"], questions, replies, references)
