"""Baselines that guess a decision without reading a word."""

from collections import Counter
from collections.abc import Iterable


def majority_class(decisions: Iterable[str]) -> str:
    """The most frequent decision. A tie goes to the alphabetically first, and no decisions give `yes`."""
    counts = Counter(decisions)
    return max(sorted(counts), key=counts.__getitem__, default="yes")


def repeat_last_answer(last_answers: Iterable[bool | None], fallback: str) -> list[str]:
    """For each utterance, `yes` or `no` as its history's last answer was, or `fallback` where that is None."""
    return [fallback if answer is None else "yes" if answer else "no" for answer in last_answers]
