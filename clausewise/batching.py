"""Batches of similar length, so that little time goes to padding."""

import random
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch

Example = TypeVar("Example")
Collate = Callable[[Sequence[Any]], dict[str, torch.Tensor]]

IGNORE = -100  # The label that torch's losses skip.
_BATCHES_SORTED_TOGETHER = 30


def pad(rows: Sequence[Sequence[int]], value: int) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[value] * (width - len(row))] for row in rows], dtype=torch.long)


def pad_tokens(rows: Sequence[Sequence[int]], pad_id: int) -> dict[str, torch.Tensor]:
    return {"input_ids": pad(rows, pad_id), "attention_mask": pad([[1] * len(row) for row in rows], 0)}


def _cut(items: list[int], size: int) -> list[list[int]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def shuffled_batches(lengths: Sequence[int], size: int, seed: int, epoch: int) -> list[list[int]]:
    """One epoch's batches of indices. They depend on the seed and epoch alone, so a resumed run sees the same."""
    generator = random.Random(f"{seed}/{epoch}")
    order = generator.sample(range(len(lengths)), len(lengths))
    pools = _cut(order, size * _BATCHES_SORTED_TOGETHER)
    batches = [batch for pool in pools for batch in _cut(sorted(pool, key=lengths.__getitem__), size)]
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
) -> list[Any]:
    """Call `step` on batches, on the network's device, and give its results in the examples' order."""
    device = next(network.parameters()).device
    order = sorted(range(len(examples)), key=lambda index: length(examples[index]))
    results: list[Any] = [None] * len(examples)
    for batch in _cut(order, size):
        inputs = {name: tensor.to(device) for name, tensor in collate([examples[i] for i in batch]).items()}
        for index, result in zip(batch, step(**inputs), strict=True):
            results[index] = result
    return results
