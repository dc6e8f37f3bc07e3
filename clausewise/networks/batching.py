"""Batches of similar length, so that little time goes to padding."""

import random
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch

Example = TypeVar("Example")
Collate = Callable[[Sequence[Any]], dict[str, torch.Tensor]]
Fits = Callable[[Sequence[Any]], bool]
"""Whether these examples may share a batch."""

IGNORE = -100  # The label that torch's losses skip.
_BATCHES_SORTED_TOGETHER = 30


def pad(rows: Sequence[Sequence[int]], value: int) -> torch.Tensor:
    """Return the rows as one tensor, each filled on the right with `value`."""
    width = max(map(len, rows))
    return torch.tensor([[*row, *[value] * (width - len(row))] for row in rows], dtype=torch.long)


def pad_tokens(rows: Sequence[Sequence[int]], pad_id: int) -> dict[str, torch.Tensor]:
    """Return `input_ids` and `attention_mask` for rows of token ids."""
    return {"input_ids": pad(rows, pad_id), "attention_mask": pad([[1] * len(row) for row in rows], 0)}


def slices(length: int, size: int, overlap: int = 0) -> list[slice]:
    """Return slices of at most `size` that cover `length` items, each sharing `overlap` with the next. Never none."""
    return [slice(start, start + size) for start in range(0, max(length - overlap, 1), size - overlap)]


def always(batch: Sequence[Any]) -> bool:
    """The `Fits` that lets any examples share a batch."""
    return True


def by_index(fits: Fits, examples: Sequence[Any]) -> Fits:
    """Return a `Fits` over indices into `examples`, from one over the examples themselves."""
    return lambda indices: fits([examples[index] for index in indices])


def _cut(items: list[int], size: int) -> list[list[int]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _capped(items: list[int], lengths: Sequence[int], size: int, fits: Fits) -> list[list[int]]:
    """Batches of at most `size` examples. One that fits with no other goes alone, so that none is left out."""
    batches: list[list[int]] = []
    for item in sorted(items, key=lengths.__getitem__):
        if not batches or len(batches[-1]) == size or not fits([*batches[-1], item]):
            batches.append([])
        batches[-1].append(item)
    return batches


def shuffled_batches(lengths: Sequence[int], size: int, seed: int, epoch: int, fits: Fits = always) -> list[list[int]]:
    """Return one epoch's batches of at most `size` indices into `lengths`, with similar lengths together.

    They depend on the seed and epoch alone, so a resumed run sees the same.
    """
    generator = random.Random(f"{seed}/{epoch}")
    order = generator.sample(range(len(lengths)), len(lengths))
    pools = _cut(order, size * _BATCHES_SORTED_TOGETHER)
    batches = [batch for pool in pools for batch in _capped(pool, lengths, size, fits)]
    generator.shuffle(batches)
    return batches


@torch.no_grad()
def infer(
    network: torch.nn.Module,
    step: Callable[..., Sequence[Any]],
    examples: Sequence[Example],
    collate: Collate,
    length: Callable[[Example], int],
    size: int = 32,
    fits: Fits = always,
) -> list[Any]:
    """Call `step` on collated batches, on the network's device. Return its results in the examples' order."""
    device = next(network.parameters()).device
    results: list[Any] = [None] * len(examples)
    lengths = [length(example) for example in examples]
    for batch in _capped(list(range(len(examples))), lengths, size, by_index(fits, examples)):
        inputs = {name: tensor.to(device) for name, tensor in collate([examples[i] for i in batch]).items()}
        for index, result in zip(batch, step(**inputs), strict=True):
            results[index] = result
    return results
