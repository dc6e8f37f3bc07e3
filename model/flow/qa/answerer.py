"""Trains the CoQA or QuAC model, and answers with it."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from clausewise.batching import infer
from clausewise.training import Job, train
from model.flow.padding import padded_tokens
from model.flow.qa import encoding
from model.flow.qa.conversations import KINDS, UNKNOWN, Conversation, Reply, score
from model.flow.qa.decoding import likeliest_span, safest_span
from model.flow.qa.encoding import NO_SPAN, Window
from model.flow.qa.networks import BertFlowDelta, FlowDeltaQa, Logits, SpanNetwork
from model.flow.settings import FlowSettings
from model.flow.stored import FlowModel
from segmenter.units import Span

_THRESHOLDS = 21
"""How many quantiles of the doubts are tried."""


class Guess(NamedTuple):
    doubt: float
    """How far no answer outscores this span."""
    span: Span
    kind: str


class Answerer(FlowModel):
    @staticmethod
    def build(encoder: Any, settings: FlowSettings, dataset: str, variant: str) -> SpanNetwork:
        network = BertFlowDelta if settings.architecture == "bert" else FlowDeltaQa
        return network(encoder, len(KINDS[dataset]), settings, variant)

    def encode(self, conversation: Conversation) -> list[Window]:
        return encoding.encode(self.tokenizer, self.settings, self.dataset, conversation)

    def collate(self, batch: Sequence[Window]) -> dict[str, Tensor]:
        return encoding.collate(batch, self.tokenizer.pad_token_id)

    def answer(self, conversations: Sequence[Conversation], gold_history: bool) -> list[list[Reply]]:
        """A reply to every question. Without `gold_history`, the model goes on from its own replies."""
        if gold_history:
            return self.replies(conversations, self.guess(conversations))
        own: list[list[Reply]] = [[] for _ in conversations]
        for turn in range(max((len(c.questions) for c in conversations), default=0)):
            going = [(c, said) for c, said in zip(conversations, own, strict=True) if turn < len(c.questions)]
            so_far = [Conversation(c.passage, c.questions[: turn + 1], said) for c, said in going]
            for (_, said), replies in zip(going, self.answer(so_far, gold_history=True), strict=True):
                said.append(replies[-1])
        return own

    def guess(self, conversations: Sequence[Conversation]) -> list[list[Guess]]:
        """For each turn, the guess of the window that doubts least."""

        def step(targets: Tensor, **inputs: Tensor) -> list[Logits]:
            return [Logits(*own) for own in zip(*(z.cpu() for z in self.network.logits(**inputs)), strict=True)]

        guesses = []
        for conversation in conversations:
            windows = self.encode(conversation)
            found = infer(self.network, step, windows, self.collate, padded_tokens, 8, self.fits)
            by_window = [self._decode(conversation.passage, *pair) for pair in zip(windows, found, strict=True)]
            guesses.append([min(own) for own in zip(*by_window, strict=True)])
        return guesses

    def _decode(self, passage: str, window: Window, logits: Logits) -> list[Guess]:
        size, kinds = len(window.offsets), KINDS[self.dataset]
        splits_word = torch.tensor([[_is_inside_word(passage, edge) for edge in token] for token in window.offsets])
        is_short = torch.ones(size, size).triu().tril(self.settings.answer_tokens - 1).bool()
        guesses = []
        for start, end, kind in zip(*logits, strict=True):
            starts, ends = (z[1 : 1 + size] - 1e3 * splits_word[:, side] for side, z in enumerate((start, end)))
            pairs = (starts.unsqueeze(1) + ends).masked_fill(~is_short, -torch.inf)
            is_safe = self.settings.decoding == "expected-f1"
            (first, last), f1 = safest_span(pairs) if is_safe else (likeliest_span(pairs), 1.0)
            if self.settings.architecture == "bert":
                doubt = start[NO_SPAN] + end[NO_SPAN] - pairs.max()
            else:
                doubt = kind[kinds.index("unknown")] - kind[kinds.index("span")] - math.log(f1)
            span = window.offsets[first][0], window.offsets[last][1]
            guesses.append(Guess(float(doubt), span, kinds[int(kind.argmax())]))
        return guesses

    def replies(self, conversations: Sequence[Conversation], guesses: Sequence[Sequence[Guess]]) -> list[list[Reply]]:
        threshold = float(self.network.threshold)

        def reply(passage: str, guess: Guess) -> Reply:
            kind = guess.kind if self.dataset == "coqa" else "unknown" if guess.doubt > threshold else "span"
            if kind == "span":
                return Reply(passage[slice(*guess.span)], kind, guess.span)
            return Reply(UNKNOWN[self.dataset] if kind == "unknown" else kind, kind)

        return [[reply(c.passage, guess) for guess in own] for c, own in zip(conversations, guesses, strict=True)]

    def tune(self, conversations: Sequence[Conversation]) -> float:
        """The best F1 on these conversations. For QuAC, this sets the threshold that gives it."""
        guesses = self.guess(conversations)

        def f1_at(threshold: float) -> float:
            self.network.threshold.fill_(threshold)
            return score(self.dataset, conversations, self.replies(conversations, guesses))["f1"] or 0.0

        doubts = [guess.doubt for guess in itertools.chain(*guesses)]
        tried = np.quantile(doubts, np.linspace(0, 1, _THRESHOLDS)).tolist() if self.dataset == "quac" else [0.0]
        return f1_at(max(tried, key=f1_at))


def _is_inside_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalnum()


def train_answerer(
    conversations: Sequence[Conversation],
    tuning: Sequence[Conversation],
    settings: FlowSettings,
    dataset: str,
    variant: str,
    job: Job,
) -> tuple[Answerer, list[float]]:
    """The model of the epoch with the best F1 on `tuning`, and each epoch's F1 there."""
    texts = (text for c in conversations for text in (c.passage, *c.questions))
    model = Answerer.untrained(settings, dataset, variant, texts, job.seed)
    scores = train(
        dataset,
        model.network,
        [run for c in conversations for window in model.encode(c) for run in window.cut(settings.batch_tokens)],
        collate=model.collate,
        length=padded_tokens,
        score=(lambda: model.tune(tuning)) if tuning else None,
        settings=settings,
        job=job,
        fits=model.fits,
    )
    return model, scores
