"""Trains the CoQA or QuAC model, and answers with it."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from clausewise.networks.batching import infer
from clausewise.networks.training import Job
from model.flow.datasets.conversational import Conversation, ConversationalDataset, Reply
from model.flow.padding import padded_tokens
from model.flow.qa import encoding
from model.flow.qa.decoding import likeliest_span, safest_span
from model.flow.qa.encoding import NO_SPAN, Window
from model.flow.qa.networks import BertFlowDelta, FlowDeltaQa, Logits, SpanNetwork
from model.flow.settings import FlowSettings
from model.flow.stored import FlowModel
from segmenter.units import Span

_THRESHOLDS = 21
"""How many quantiles of the doubts are tried."""


class Guess(NamedTuple):
    """A turn's best span and likeliest kind of reply, before the model decides whether to abstain."""

    doubt: float
    """How far no answer outscores this span."""
    span: Span
    kind: str


class Answerer(FlowModel[ConversationalDataset]):
    """FlowDeltaQA or BERT-FlowDelta, for questions about a passage."""

    @staticmethod
    def build(encoder: Any, settings: FlowSettings, dataset: ConversationalDataset, variant: str) -> SpanNetwork:
        network = BertFlowDelta if settings.architecture == "bert" else FlowDeltaQa
        return network(encoder, len(dataset.kinds), settings, variant)

    def encode(self, conversation: Conversation) -> list[Window]:
        """The conversation as the network reads it."""
        return encoding.encode(self.tokenizer, self.settings, self.dataset, conversation)

    def collate(self, batch: Sequence[Window]) -> dict[str, Tensor]:
        """The windows as one padded batch."""
        return encoding.collate(batch, self.tokenizer.pad_token_id)

    def answer(self, conversations: Sequence[Conversation], gold_history: bool) -> list[list[Reply]]:
        """A reply to every question. Without `gold_history`, the model goes on from its own replies."""
        if gold_history:
            return self.replies(conversations, self.guess(conversations))
        histories: list[list[Reply]] = [[] for _ in conversations]
        for turn in range(max((len(conversation.questions) for conversation in conversations), default=0)):
            unfinished = [n for n, conversation in enumerate(conversations) if turn < len(conversation.questions)]
            so_far = [
                Conversation(conversations[n].passage, conversations[n].questions[: turn + 1], histories[n])
                for n in unfinished
            ]
            for n, replies in zip(unfinished, self.answer(so_far, gold_history=True), strict=True):
                histories[n].append(replies[-1])
        return histories

    def guess(self, conversations: Sequence[Conversation]) -> list[list[Guess]]:
        """For each turn, the guess of the window that doubts least."""

        def logits_by_window(targets: Tensor, **inputs: Tensor) -> list[Logits]:
            starts, ends, kinds = (logits.cpu() for logits in self.network.logits(**inputs))
            return list(map(Logits, starts, ends, kinds))

        guesses = []
        for conversation in conversations:
            windows = self.encode(conversation)
            logits = infer(self.network, logits_by_window, windows, self.collate, padded_tokens, 8, self.fits)
            by_window = [self._decode(conversation.passage, *pair) for pair in zip(windows, logits, strict=True)]
            guesses.append([min(turn_guesses) for turn_guesses in zip(*by_window, strict=True)])
        return guesses

    def _decode(self, passage: str, window: Window, logits: Logits) -> list[Guess]:
        size, kinds = len(window.offsets), self.dataset.kinds
        splits_word = torch.tensor([[_is_inside_word(passage, edge) for edge in token] for token in window.offsets])
        is_short = torch.ones(size, size).triu().tril(self.settings.answer_tokens - 1).bool()
        guesses = []
        for start, end, kind in zip(*logits, strict=True):
            starts = start[1 : 1 + size] - 1e3 * splits_word[:, 0]
            ends = end[1 : 1 + size] - 1e3 * splits_word[:, 1]
            pairs = (starts.unsqueeze(1) + ends).masked_fill(~is_short, -torch.inf)
            by_expected_f1 = self.settings.decoding == "expected-f1"
            (first, last), f1 = safest_span(pairs) if by_expected_f1 else (likeliest_span(pairs), 1.0)
            if self.settings.architecture == "bert":
                doubt = start[NO_SPAN] + end[NO_SPAN] - pairs.max()
            else:
                doubt = kind[kinds.index("unknown")] - kind[kinds.index("span")] - math.log(f1)
            span = window.offsets[first][0], window.offsets[last][1]
            guesses.append(Guess(float(doubt), span, kinds[int(kind.argmax())]))
        return guesses

    def replies(self, conversations: Sequence[Conversation], guesses: Sequence[Sequence[Guess]]) -> list[list[Reply]]:
        """Each guess as a reply: its span's words, `yes`, `no`, or the data set's text for no answer."""
        threshold = float(self.network.threshold)

        def reply(passage: str, guess: Guess) -> Reply:
            kind = guess.kind
            if self.dataset.abstains_by_threshold:
                kind = "unknown" if guess.doubt > threshold else "span"
            if kind == "span":
                return Reply(passage[slice(*guess.span)], kind, guess.span)
            return Reply(self.dataset.no_answer if kind == "unknown" else kind, kind)

        return [
            [reply(conversation.passage, guess) for guess in turn_guesses]
            for conversation, turn_guesses in zip(conversations, guesses, strict=True)
        ]

    def tune(self, conversations: Sequence[Conversation]) -> float:
        """The best F1 on these conversations. If the model abstains by a threshold, this sets the best one."""
        guesses = self.guess(conversations)

        def f1_at(threshold: float) -> float:
            self.network.threshold.fill_(threshold)
            return self.dataset.score(conversations, self.replies(conversations, guesses))["f1"] or 0.0

        if not self.dataset.abstains_by_threshold:
            return f1_at(0.0)
        doubts = [guess.doubt for guess in itertools.chain(*guesses)]
        thresholds = np.quantile(doubts, np.linspace(0, 1, _THRESHOLDS)).tolist()
        return f1_at(max(thresholds, key=f1_at))


def _is_inside_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalnum()


def train_answerer(
    conversations: Sequence[Conversation],
    tuning: Sequence[Conversation],
    settings: FlowSettings,
    dataset: ConversationalDataset,
    variant: str,
    job: Job,
) -> tuple[Answerer, list[float]]:
    """The model of the epoch with the best F1 on `tuning`, and each epoch's F1 there."""
    texts = (text for conversation in conversations for text in (conversation.passage, *conversation.questions))
    model = Answerer.untrained(settings, dataset, variant, texts, job.seed)
    windows = [window for conversation in conversations for window in model.encode(conversation)]
    examples = [run for window in windows for run in window.cut(settings.batch_tokens)]
    return model, model.train(examples, (lambda: model.tune(tuning)) if tuning else None, job)
