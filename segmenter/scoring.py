"""Sentences with their EDU starts, and the F1 of predicted starts."""

from collections.abc import Sequence
from typing import NamedTuple


class EduSentence(NamedTuple):
    """A sentence of an EDU corpus."""

    sent_id: str
    words: Sequence[str]
    starts: Sequence[int]
    """The 0-based words that begin an EDU."""


def boundary_scores(gold: Sequence[EduSentence], predicted: Sequence[Sequence[int]]) -> dict[str, float]:
    """F1 in percent, pooled over the corpus: `f1` counts sentence starts, as DISRPT does, and `inner_f1` does not."""

    def f1(first_word: int) -> float:
        hits = total = 0
        for sentence, starts in zip(gold, predicted, strict=True):
            gold_starts, predicted_starts = (
                {start for start in side if start >= first_word} for side in (sentence.starts, starts)
            )
            hits += len(gold_starts & predicted_starts)
            total += len(gold_starts) + len(predicted_starts)
        return round(200 * hits / total, 2) if total else 100.0

    return {"f1": f1(0), "inner_f1": f1(1)}
