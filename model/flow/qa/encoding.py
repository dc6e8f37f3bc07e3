"""A conversation as windows of its passage. Within a window, every turn reads the same tokens at the same places."""

import bisect
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from clausewise.errors import ClausewiseError, shorten
from clausewise.networks.batching import IGNORE, pad_tokens
from model.flow.datasets.conversational import Conversation, ConversationalDataset
from model.flow.padding import pad_questions, padded_tokens, stack_padded
from model.flow.qa.features import word_features
from model.flow.settings import FlowSettings
from segmenter.units import Span

NO_SPAN = 0
"""Start and end logits have this place before the passage's."""


class Window(NamedTuple):
    """A stretch of a passage, with every turn's question, features and targets."""

    passage: list[int]
    """Token ids, and a separator."""
    offsets: list[Span]
    questions: list[list[int]]
    features: np.ndarray
    """(turns, passage, 2 × marks + `WORD_FEATURES`)"""
    targets: np.ndarray
    """(turns, 3): start, end and kind."""

    def cut(self, tokens: int) -> list[Self]:
        """Runs of turns that each fit in a batch, as far as one turn does."""
        turns = max(1, tokens * len(self.questions) // padded_tokens(self))
        runs = [slice(first, first + turns) for first in range(0, len(self.questions), turns)]
        return [
            self._replace(questions=self.questions[run], features=self.features[run], targets=self.targets[run])
            for run in runs
        ]


def encode(
    tokenizer: Any, settings: FlowSettings, dataset: ConversationalDataset, conversation: Conversation
) -> list[Window]:
    """The conversation's windows: the whole passage for FlowDeltaQA, and overlapping stretches of it for BERT."""
    pieces = tokenizer(conversation.passage, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    ids, offsets = pieces["input_ids"], pieces["offset_mapping"]
    if not ids:
        raise ClausewiseError(f"The passage {shorten(conversation.passage)} has no words.")
    questions = [_question(tokenizer, settings, dataset, conversation, n) for n in range(len(conversation.questions))]
    spans = [reply.span and _tokens_of(reply.span, offsets) for reply in conversation.replies]
    marks = np.zeros((len(questions), len(ids), 2 * settings.marks), dtype=np.float16)
    for turn, span in enumerate(spans):
        for age, later_marks in enumerate(marks[turn + 1 : turn + 1 + settings.marks]):
            later_marks[slice(span.start, span.stop) if span else slice(None), 2 * age + (not span)] = 1
    features = np.concatenate([marks, word_features(conversation, offsets)], axis=-1)

    is_bert = settings.architecture == "bert"
    room = settings.window - settings.question_tokens - 1 if is_bert else len(ids)
    windows = []
    for first in range(0, max(1, len(ids) - room + settings.stride) if is_bert else 1, settings.stride):
        in_window = slice(first, first + room)
        targets = np.full((len(questions), 3), IGNORE)
        for turn, (reply, span) in enumerate(zip(conversation.replies, spans, strict=True)):
            if span and first <= span.start and span.stop <= first + room:
                targets[turn] = 1 + span.start - first, span.stop - first, dataset.kinds.index("span")
            else:
                targets[turn, :2] = NO_SPAN if is_bert else IGNORE
                targets[turn, 2] = IGNORE if span else dataset.kinds.index(reply.kind)
        padded = np.pad(features[:, in_window], ((0, 0), (0, 1), (0, 0)))
        windows.append(
            Window([*ids[in_window], tokenizer.sep_token_id], offsets[in_window], questions, padded, targets)
        )
    return windows


def _tokens_of(span: Span, offsets: Sequence[Span]) -> range:
    first = bisect.bisect_right(offsets, span[0], key=lambda token: token[1])
    return range(first, bisect.bisect_left(offsets, span[1], key=lambda token: token[0]))


def _question(
    tokenizer: Any, settings: FlowSettings, dataset: ConversationalDataset, conversation: Conversation, turn: int
) -> list[int]:
    """The question, after as much of the turn before it as the architecture reads and has room for."""
    is_bert, last_turn = settings.architecture == "bert", []
    if turn and is_bert:
        last_turn.append(conversation.questions[turn - 1])
    if turn and (is_bert or dataset.question_includes_last_answer):
        last_turn.append(conversation.replies[turn - 1].text)
    texts = [" ".join(last_turn), conversation.questions[turn]]
    history, question = tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
    room = settings.question_tokens - 2 - len(question)
    if room < 0 and is_bert:
        raise ClausewiseError(
            f"The question {shorten(texts[1])} takes {len(question) + 2} tokens. Raise --flow-question-tokens."
        )
    kept_history = history[-room:] if room > 0 else []
    ids = [tokenizer.cls_token_id, *kept_history, *question, tokenizer.sep_token_id]
    return ids + [tokenizer.pad_token_id] * (settings.question_tokens - len(ids)) * is_bert


def collate(batch: Sequence[Window], pad_id: int) -> dict[str, Tensor]:
    """The windows as the padded arguments of `SpanNetwork.forward`."""
    passage, in_passage = pad_tokens([window.passage for window in batch], pad_id).values()
    questions = pad_questions([window.questions for window in batch], pad_id)
    questions["in_question"][..., 1:] &= questions["question"][..., 1:] != pad_id
    return {
        "passage": passage,
        "in_passage": in_passage.bool(),
        "features": stack_padded([window.features for window in batch]).to(torch.float32),
        **questions,
        "targets": stack_padded([window.targets for window in batch], IGNORE),
    }
