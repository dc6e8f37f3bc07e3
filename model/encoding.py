"""The encoder's input for DISCERN and the span extractor: the rule's parts and the dialogue's, each after a [CLS].

A rule text that is too long is cut into windows, each of which is followed by the whole dialogue. Positions
count through an example's windows as if they were laid end to end.
"""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from clausewise.batching import pad, pad_tokens
from clausewise.errors import ClausewiseError, shorten
from labeling.records import Utterance
from segmenter.units import Span

_LEAST_RULE_TOKENS = 64


class Encoded(NamedTuple):
    """One utterance as token ids, with the positions that a network reads."""

    windows: list[list[int]]
    part_markers: list[int]
    """The position of each rule part's [CLS]."""
    dialogue_markers: list[int]
    """The positions of the [CLS] of the question, the scenario and each turn."""
    tokens: list[tuple[int, int, Span]]
    """For each token of the rule text: its position, its part and its characters."""

    @property
    def length(self) -> int:
        """The number of tokens in all the windows."""
        return sum(map(len, self.windows))


def encode(tokenizer: Any, limit: int, utterance: Utterance, parts: Sequence[Span]) -> Encoded:
    """Return the utterance in windows of at most `limit` tokens. `parts` are offsets of its units or sentences.

    Raises `ClausewiseError` if the dialogue leaves too little room for the rule text.
    """
    cls, sep = tokenizer.cls_token_id, tokenizer.sep_token_id
    turns = [f"{turn.question} {'Yes' if turn.answer else 'No'}" for turn in utterance.history]
    texts = [
        *(utterance.rule_text[start:end] for start, end, *_ in parts),
        utterance.question,
        utterance.scenario,
        *turns,
    ]
    pieces = tokenizer(texts, add_special_tokens=False, return_offsets_mapping=True)
    sequences = [[cls, *ids] for ids in pieces["input_ids"]]
    rule, (question, scenario, *history) = sequences[: len(parts)], sequences[len(parts) :]
    dialogue_parts = [[*question, sep], [*scenario, sep], *history]
    dialogue = [sep, *itertools.chain(*dialogue_parts), *([sep] if history else [])]
    room = limit - len(dialogue)
    rule_ids = list(itertools.chain(*rule))
    if room < min(_LEAST_RULE_TOKENS, len(rule_ids)):
        raise ClausewiseError(
            f"The question, scenario and history of utterance {shorten(utterance.utterance_id or utterance.question)} "
            f"take {len(dialogue):,} tokens, which leaves no room for the rule text in the encoder's {limit}. "
            "Shorten them."
        )

    def position(index: int) -> int:
        return index + index // room * len(dialogue)

    part_starts = list(itertools.accumulate(map(len, rule[:-1]), initial=0))
    tokens = [
        (position(first + 1 + n), part, (parts[part][0] + start, parts[part][0] + end))
        for part, first in enumerate(part_starts)
        for n, (start, end) in enumerate(pieces["offset_mapping"][part])
    ]
    markers = itertools.accumulate(map(len, dialogue_parts[:-1]), initial=min(room, len(rule_ids)) + 1)
    windows = [rule_ids[start : start + room] + dialogue for start in range(0, len(rule_ids), room)]
    return Encoded(windows, [position(first) for first in part_starts], list(markers), tokens)


def collate_windows(batch: Sequence[Encoded], positions: Sequence[Sequence[int]], pad_id: int) -> dict[str, Tensor]:
    """Return the batch's windows as tensors, with `positions` as indices among their real tokens, padded with -1."""
    offsets = itertools.accumulate((encoded.length for encoded in batch), initial=0)
    shifted = [[offset + position for position in row] for offset, row in zip(offsets, positions, strict=False)]
    windows = [window for encoded in batch for window in encoded.windows]
    return {**pad_tokens(windows, pad_id), "positions": pad(shifted, -1)}


def states_at(encoder: Any, input_ids: Tensor, attention_mask: Tensor, positions: Tensor) -> Tensor:
    """Run the encoder, and return its hidden states at `positions`, as (examples, positions, d)."""
    states = encoder(input_ids, attention_mask=attention_mask).last_hidden_state
    return torch.nn.functional.embedding(positions.clamp(min=0), states[attention_mask.bool()])
