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


def _capped(items: list[int], lengths: Sequence[int], size: int, tokens: int) -> list[list[int]]:
    """Batches of at most `size` examples and, unless it is 0, `tokens` once padded. No example is left out."""
    batches: list[list[int]] = []
    for item in sorted(items, key=lengths.__getitem__):
        if not batches or len(batches[-1]) == size or 0 < tokens < lengths[item] * (len(batches[-1]) + 1):
            batches.append([])
        batches[-1].append(item)
    return batches


def shuffled_batches(lengths: Sequence[int], size: int, seed: int, epoch: int, tokens: int = 0) -> list[list[int]]:
    """One epoch's batches of indices. They depend on the seed and epoch alone, so a resumed run sees the same."""
    generator = random.Random(f"{seed}/{epoch}")
    order = generator.sample(range(len(lengths)), len(lengths))
    pools = _cut(order, size * _BATCHES_SORTED_TOGETHER)
    batches = [batch for pool in pools for batch in _capped(pool, lengths, size, tokens)]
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
    tokens: int = 0,
) -> list[Any]:
    """Call `step` on batches, on the network's device, and give its results in the examples' order."""
    device = next(network.parameters()).device
    results: list[Any] = [None] * len(examples)
    for batch in _capped(list(range(len(examples))), [length(example) for example in examples], size, tokens):
        inputs = {name: tensor.to(device) for name, tensor in collate([examples[i] for i in batch]).items()}
        for index, result in zip(batch, step(**inputs), strict=True):
            results[index] = result
    return results
