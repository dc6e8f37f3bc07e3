"""Decision and entailment accuracy on parts of a split (sections 3.4 and 3.5 of DISCERN's paper)."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

Predicted = tuple[Mapping[str, Any], str, Sequence[str]]
"""A row of `labels/`, the decision predicted for it, and the state predicted for each unit."""


def subsets_of(row: Mapping[str, Any]) -> list[str]:
    """Return the names of the subsets that a row of `labels/` belongs to."""
    names = [row["logical_type"]] if row["logical_type"] else []
    if row["decision"] != "irrelevant":
        names.append("answerable")
        if not row["history"]:
            names.append("scenario")
        elif not row["scenario"]:
            names.append("history")
    return names


def subset_figures(predicted: Sequence[Predicted]) -> dict[str, Any]:
    """Return the number of utterances, and micro and macro accuracy in percent for decisions and for unit states."""
    decisions = _micro_and_macro((row["decision"], decision) for row, decision, _ in predicted)
    states = _micro_and_macro(
        pair
        for row, _, unit_states in predicted
        if len(unit_states) == len(row["entailment"])
        for pair in zip(row["entailment"], unit_states, strict=True)
    )
    names = ("micro_accuracy", "macro_accuracy", "entailment_micro", "entailment_macro")
    return {"utterances": len(predicted), **dict(zip(names, (*decisions, *states), strict=True))}


def _micro_and_macro(pairs: Iterable[tuple[str | None, str]]) -> tuple[float | None, float | None]:
    """Macro is over the classes that gold has, since a subset lacks some. Unknown gold is left out."""
    by_class = defaultdict(list)
    for gold, predicted in pairs:
        if gold:
            by_class[gold].append(gold == predicted)
    if not by_class:
        return None, None
    micro = fmean(is_correct for results in by_class.values() for is_correct in results)
    return round(100 * micro, 2), round(100 * fmean(map(fmean, by_class.values())), 2)
