"""Chooses a span from the scores of all (first token, last token) pairs."""

import torch
from torch import Tensor

_CANDIDATES = 300


def likeliest_span(pairs: Tensor) -> tuple[int, int]:
    """The first and last token of the span with the highest score."""
    return divmod(int(pairs.argmax()), len(pairs))


def safest_span(pairs: Tensor) -> tuple[tuple[int, int], float]:
    """The span with the best expected F1 under the model's own probabilities, and that F1.

    An unsure model spreads its belief over many overlapping spans, and the likeliest of them is then a poor bet.
    """
    probabilities, indices = pairs.flatten().softmax(dim=0).topk(min(_CANDIDATES, int(pairs.isfinite().sum())))
    firsts, lasts = indices // len(pairs), indices % len(pairs)
    overlaps = (torch.minimum(lasts, lasts[:, None]) - torch.maximum(firsts, firsts[:, None]) + 1).clamp(min=0)
    lengths = lasts - firsts + 1
    pairwise_f1 = 2 * overlaps / (lengths + lengths[:, None])
    expected_f1, best = (pairwise_f1 @ (probabilities / probabilities.sum())).max(dim=0)
    return (int(firsts[best]), int(lasts[best])), float(expected_f1)
