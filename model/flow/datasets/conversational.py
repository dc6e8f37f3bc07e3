"""What CoQA and QuAC share: questions about a passage, answered from its words."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

from clausewise.errors import ClausewiseError, shorten
from model.flow.datasets.base import Evaluation, FlowDataset, Rows
from model.metrics.conversations import Answered
from segmenter.units import Span

_FLOWQA_SETTINGS = {"epochs": 3, "batch_size": 1, "learning_rate": 2e-3}
_BERT_SETTINGS = {
    **{"epochs": 3, "batch_size": 1, "batch_tokens": 12 * 512, "dropout": 0.1, "max_gradient_norm": 1.0},
    **{"learning_rate": 1e-4, "head_learning_rate": 5e-4},
}
_PAPER_SETTINGS: dict[str, dict[str, Any]] = {
    "flowqa": {
        **{"model": "google-bert/bert-base-uncased", "encoder_layers": 12, "word_size": 300, "hidden_size": 125},
        **{"attention_size": 250, "dropout": 0.4, "learning_rate": 2e-3, "epochs": 30, "batch_tokens": 30_000},
    },
    "bert": {"model": "google-bert/bert-base-uncased", "learning_rate": 3e-5, "head_learning_rate": 0.0},
}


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


class Turn(NamedTuple):
    """A question of an official file."""

    id: str
    question: str
    references: list[str]
    """The answers that a prediction is scored against."""
    reply: Reply | None
    """The answer to train on, and to show as history. None in a file without answers."""


class Dialogue(NamedTuple):
    """A passage of an official file, with its questions."""

    id: str
    page: str | None
    """The article that the passage is from, if several passages may share one."""
    passage: str
    turns: list[Turn]


def text_field(fields: Mapping[str, Any], name: str, may_be_blank: bool = False) -> str:
    """The field of this name. Raises ClausewiseError if it is not text."""
    value = fields[name]
    if not isinstance(value, str) or not (may_be_blank or value.strip()):
        raise ClausewiseError(f"field {name!r} should be some text, not {shorten(value)}.")
    return value


class ConversationalDataset(FlowDataset):
    """A data set of conversations about passages. Its dev set serves as its test set, so it chooses nothing."""

    suffix, table, epoch_chosen_on = ".json", "conversations", "tuning"
    histories = ("gold", "predicted")

    kinds: tuple[str, ...]
    """The kinds of reply, in the order of the network's logits."""
    no_answer: str
    """The text of an `unknown` reply."""
    question_includes_last_answer: bool
    """Whether FlowDeltaQA reads the last answer's text before each question."""
    abstains_by_threshold: bool
    """Whether a tuned threshold on the doubt picks between `span` and `unknown`. If not, the likeliest kind wins."""

    @abstractmethod
    def read_entry(self, entry: Mapping[str, Any]) -> Iterator[Dialogue]:
        """The dialogues in one entry of an official file's `data` list."""

    @abstractmethod
    def official_predictions(self, rows: Rows, answers: Sequence[Sequence[str]]) -> str:
        """Each row's answers, as the text of a file that the official scorer reads."""

    @abstractmethod
    def official_metrics(self, dialogues: Sequence[Sequence[Answered]]) -> dict[str, Any]:
        """The official scorer's figures, from each turn's prediction and references."""

    def baseline_metrics(self, conversations: Sequence[Conversation]) -> dict[str, Any]:
        """Figures to report beside a model's, for conversations with gold answers. By default there are none."""
        return {}

    def score(self, gold: Sequence[Conversation], predicted: Sequence[Sequence[Reply]]) -> dict[str, Any]:
        """The official figures of the predicted replies, on the conversations that have gold answers."""
        dialogues = [
            [(reply.text, references) for reply, references in zip(replies, conversation.references, strict=True)]
            for conversation, replies in zip(gold, predicted, strict=True)
            if conversation.replies
        ]
        return self.official_metrics(dialogues)

    def settings(self, profile: str, architecture: str) -> dict[str, Any]:
        settings: dict[str, Any] = dict(_BERT_SETTINGS if architecture == "bert" else _FLOWQA_SETTINGS)
        if profile == "paper":
            settings |= _PAPER_SETTINGS.get(architecture, {}) | {"frozen_layers": 0}
        return settings

    def evaluate(self, rows: Rows, predicted: Sequence[Sequence[Reply]]) -> Evaluation:
        conversations = [Conversation.from_row(row) for row in rows]
        answers = [[reply.text for reply in replies] for replies in predicted]
        transcripts = {
            row["id"]: {
                "questions": [turn["question"] for turn in row["turns"]],
                "answers": row_answers,
                "gold": [turn["answer"] for turn in row["turns"]],
            }
            for row, row_answers in zip(rows, answers, strict=True)
        }
        answered = [conversation for conversation in conversations if conversation.replies]
        metrics = self.score(conversations, predicted) | self.baseline_metrics(answered) if answered else {}
        return Evaluation(self.official_predictions(rows, answers), transcripts, metrics)
