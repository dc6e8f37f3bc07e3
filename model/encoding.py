"""The encoder's input for DISCERN and the span extractor: the rule's parts and the dialogue's, each after a [CLS].

A rule text that is too long is cut into windows, each of which is followed by the whole dialogue. A dialogue that is
too long for that is cut too, and each window pairs a piece of one with a piece of the other. A token that so stands in
several windows gets the mean of its states. Positions count through an example's windows as if laid end to end.
"""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from clausewise.networks.batching import pad, pad_tokens, slices
from labeling.records import Utterance
from segmenter.units import Span

_LEAST_RULE_TOKENS = 64
_MOST_PAIRINGS = 32
"""Every piece of the rule text meets every piece of the dialogue, unless that takes more windows than this."""
_WINDOWS_AT_ONCE = 8
_LONG_BATCH_TOKENS = 16_384


class Encoded(NamedTuple):
    """One utterance as token ids, with the positions that a network reads."""

    windows: list[list[int]]
    part_markers: list[int]
    """The position of each rule part's [CLS]."""
    dialogue_markers: list[int]
    """The positions of the [CLS] of the question, the scenario and each turn, or of each piece of one."""
    tokens: list[tuple[int, int, Span]]
    """For each token of the rule text: its position, its part and its characters."""
    first_positions: Sequence[int] = ()
    """For each position, the first that holds the same token of the input. Empty unless the dialogue is cut."""
    dialogue_lengths: Sequence[int] = ()
    """How many tokens follow each of `dialogue_markers`, counting the marker."""

    @property
    def sequences(self) -> list[Sequence[int]]:
        """The positions of the tokens of each rule part, and then of each part of the dialogue, with its marker."""
        parts = [[marker] for marker in self.part_markers]
        for position, part, _ in self.tokens:
            parts[part].append(position)
        dialogue = zip(self.dialogue_markers, self.dialogue_lengths, strict=True)
        return [*parts, *(range(marker, marker + length) for marker, length in dialogue)]

    @property
    def length(self) -> int:
        """The number of tokens in all the windows."""
        return sum(map(len, self.windows))


def encode(tokenizer: Any, limit: int, utterance: Utterance, parts: Sequence[Span]) -> Encoded:
    """Return the utterance in windows of at most `limit` tokens. `parts` are offsets of its units or sentences."""
    cls, sep = tokenizer.cls_token_id, tokenizer.sep_token_id
    turns = [f"{turn.question} {'Yes' if turn.answer else 'No'}" for turn in utterance.history]
    texts = [
        *(utterance.rule_text[start:end] for start, end, *_ in parts),
        utterance.question,
        utterance.scenario,
        *turns,
    ]
    pieces = tokenizer(texts, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    sequences = [[cls, *ids] for ids in pieces["input_ids"]]
    rule, (question, scenario, *history) = sequences[: len(parts)], sequences[len(parts) :]
    rule_ids = list(itertools.chain(*rule))
    dialogue_parts = [[*question, sep], [*scenario, sep], *history]
    dialogue = _Dialogue.of(dialogue_parts, sep)
    room, dialogues = limit - len(dialogue.ids), [dialogue]
    if room < min(_LEAST_RULE_TOKENS, len(rule_ids)):
        room = min(len(rule_ids), limit // 2)
        dialogues = _cut_dialogue(dialogue_parts, limit - room, sep)
    windows, rule_positions, dialogue_markers, first_positions = _lay_out(rule_ids, room, dialogues)
    part_starts = list(itertools.accumulate(map(len, rule[:-1]), initial=0))
    tokens = [
        (rule_positions[first + 1 + n], part, (parts[part][0] + start, parts[part][0] + end))
        for part, first in enumerate(part_starts)
        for n, (start, end) in enumerate(pieces["offset_mapping"][part])
    ]
    part_markers = [rule_positions[first] for first in part_starts]
    lengths = [length for piece in dialogues for length in piece.lengths]
    return Encoded(windows, part_markers, dialogue_markers, tokens, first_positions if dialogues[1:] else (), lengths)


class _Dialogue(NamedTuple):
    """What follows the rule text in a window."""

    ids: list[int]
    markers: list[int]
    lengths: list[int]

    @classmethod
    def of(cls, parts: Sequence[list[int]], sep: int) -> "_Dialogue":
        ids = [sep, *itertools.chain(*parts)]
        markers = list(itertools.accumulate(map(len, parts[:-1]), initial=1))
        return cls(ids if ids[-1] == sep else [*ids, sep], markers, [len(part) for part in parts])


def _cut_dialogue(parts: Sequence[list[int]], limit: int, sep: int) -> list[_Dialogue]:
    """Cut between parts. A part that is too long by itself becomes overlapping pieces, each with its own [CLS]."""
    room = limit - 2
    groups: list[list[list[int]]] = [[]]
    for marker, *ids in parts:
        for piece in slices(len(ids), room - 1, room // 8):
            if sum(map(len, groups[-1])) + 1 + len(ids[piece]) > room:
                groups.append([])
            groups[-1].append([marker, *ids[piece]])
    return [_Dialogue.of(group, sep) for group in groups]


def _lay_out(
    rule_ids: list[int], room: int, dialogues: Sequence[_Dialogue]
) -> tuple[list[list[int]], list[int], list[int], list[int]]:
    """Return the windows, each rule token's position, the dialogue's markers, and `Encoded.first_positions`."""
    rules = [rule_ids[piece] for piece in slices(len(rule_ids), room)]
    count = min(len(rules) * len(dialogues), max(len(rules), len(dialogues), _MOST_PAIRINGS))
    rule_starts: dict[int, int] = {}
    dialogue_starts: dict[int, int] = {}
    windows: list[list[int]] = []
    first_positions: list[int] = []
    for window in range(count):
        rule, dialogue = window % len(rules), window * len(dialogues) // count
        windows.append(rules[rule] + dialogues[dialogue].ids)
        start = rule_starts.setdefault(rule, len(first_positions))
        first_positions += range(start, start + len(rules[rule]))
        start = dialogue_starts.setdefault(dialogue, len(first_positions))
        first_positions += range(start, start + len(dialogues[dialogue].ids))
    rule_positions = [rule_starts[index // room] + index % room for index in range(len(rule_ids))]
    markers = [start + marker for index, start in dialogue_starts.items() for marker in dialogues[index].markers]
    return windows, rule_positions, markers, first_positions


def fit_together(batch: Sequence[Encoded]) -> bool:
    """Return whether these may share a batch. A dialogue can take hundreds of windows, and such ones go alone."""
    return not any(e.first_positions for e in batch) or sum(e.length for e in batch) <= _LONG_BATCH_TOKENS


def collate_windows(batch: Sequence[Encoded], positions: Sequence[Sequence[int]], pad_id: int) -> dict[str, Tensor]:
    """Return the batch's windows as tensors, with `positions` as indices among their real tokens, padded with -1.

    If a dialogue is cut, the result also has `first_positions`.
    """
    offsets = list(itertools.accumulate((encoded.length for encoded in batch[:-1]), initial=0))

    def shifted(rows: Sequence[Sequence[int]]) -> list[list[int]]:
        return [[offset + position for position in row] for offset, row in zip(offsets, rows, strict=True)]

    windows = [window for encoded in batch for window in encoded.windows]
    inputs = {**pad_tokens(windows, pad_id), "positions": pad(shifted(positions), -1)}
    if any(encoded.first_positions for encoded in batch):
        rows = shifted([encoded.first_positions or range(encoded.length) for encoded in batch])
        inputs["first_positions"] = torch.tensor(list(itertools.chain(*rows)))
    return inputs


def states_at(
    encoder: Any, input_ids: Tensor, attention_mask: Tensor, positions: Tensor, first_positions: Tensor | None = None
) -> Tensor:
    """Run the encoder, and return its hidden states at `positions`, as (examples, positions, d)."""

    def token_states(ids: Tensor, mask: Tensor) -> Tensor:
        return encoder(ids, attention_mask=mask).last_hidden_state[mask.bool()]

    if first_positions is None and len(input_ids) <= max(64, 4 * len(positions)):
        states = token_states(input_ids, attention_mask)
    else:
        # A few windows at a time, computed again for the backward pass, so that memory holds only their activations.
        groups = zip(input_ids.split(_WINDOWS_AT_ONCE), attention_mask.split(_WINDOWS_AT_ONCE), strict=True)
        states = torch.cat([checkpoint(token_states, *group, use_reentrant=False) for group in groups])
    if first_positions is not None:
        copies = first_positions.bincount(minlength=len(states)).clamp(min=1)
        states = torch.zeros_like(states).index_add(0, first_positions, states) / copies.unsqueeze(-1)
    return torch.nn.functional.embedding(positions.clamp(min=0), states)


def mean_by_sequence(states: Tensor, sequence_indices: Tensor, count: int) -> Tensor:
    """Return the mean of each sequence's token `states`, as (examples, `count`, d). Padding has the index -1."""
    indices = torch.where(sequence_indices < 0, count, sequence_indices).unsqueeze(-1)
    sums = states.new_zeros(len(states), count + 1, states.shape[-1]).scatter_add(1, indices.expand_as(states), states)
    sizes = indices.new_zeros(len(states), count + 1, 1).scatter_add(1, indices, torch.ones_like(indices))
    return (sums / sizes.clamp(min=1))[:, :count]
