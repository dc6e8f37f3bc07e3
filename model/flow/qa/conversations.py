"""A conversation about a passage, as in CoQA and QuAC."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from model.metrics.conversations import CANNOT_ANSWER, score_coqa, score_quac
from segmenter.units import Span

KINDS = {"coqa": ("span", "unknown", "yes", "no"), "quac": ("span", "unknown")}
UNKNOWN = {"coqa": "unknown", "quac": CANNOT_ANSWER}


class Reply(NamedTuple):
    text: str
    kind: str = "span"
    """`span`, `unknown`, `yes` or `no`."""
    span: Span | None = None
    """Where in the passage the answer is."""


class Conversation(NamedTuple):
    passage: str
    questions: Sequence[str]
    replies: Sequence[Reply] = ()
    """The answers so far. A question's own answer, and those after it, are never part of its input."""
    references: Sequence[Sequence[str]] = ()

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        """From a row of `conversations/`."""
        turns = row["turns"]
        replies = [
            Reply(t["answer"], t["kind"], None if t["span_start"] is None else (t["span_start"], t["span_end"]))
            for t in turns
            if t["kind"]
        ]
        return cls(row["passage"], [t["question"] for t in turns], replies, [t["references"] for t in turns])


def score(dataset: str, gold: Sequence[Conversation], predicted: Sequence[Sequence[Reply]]) -> dict[str, Any]:
    """The data set's official figures, on the conversations that have answers."""
    dialogues = [
        [(reply.text, references) for reply, references in zip(replies, conversation.references, strict=True)]
        for conversation, replies in zip(gold, predicted, strict=True)
        if conversation.replies
    ]
    return score_quac(dialogues) if dataset == "quac" else score_coqa([turn for turns in dialogues for turn in turns])
