"""The table that compares readers by the labels that they learnt from."""

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence

from labeling.quality.intervals import paired_interval
from pipelines.steps.papers.rows import ROWS
from pipelines.steps.papers.table import Cell, Figure, Table

Decisions = Sequence[Mapping[str, str]]
"""One run's `decisions.json`."""

_BASELINE = "edit-distance"
_INTERVAL = "The 95% interval is from a bootstrap over rule texts, of the mean over seeds."


def labels_table(results: Mapping[str, Sequence[Decisions]], note: str) -> Table:
    """`results` has each row's decisions, for each seed."""
    header, rows = ["Entailment labels", "Micro", "Opposite verdicts"], []
    for row, seeds in results.items():
        cells: list[Cell] = [ROWS["labels"][row].title]
        for counts in (_is_right, _is_opposite):
            cells.append(Figure.over(100 * statistics.fmean(map(counts, decisions)) for decisions in seeds))
        rows.append(cells + (_gain(seeds, results[_BASELINE]) if _BASELINE in results else []))
    header += ["Gain over edit distance", "Its interval"] * (_BASELINE in results)
    return Table("labels", "Labels: Decision accuracy, by the labels learnt from", header, rows, f"{note} {_INTERVAL}")


def _is_right(decision: Mapping[str, str]) -> bool:
    return decision["own"] == decision["gold"]


def _is_opposite(decision: Mapping[str, str]) -> bool:
    return {decision["own"], decision["gold"]} == {"yes", "no"}


def _gain(seeds: Sequence[Decisions], baseline: Sequence[Decisions]) -> list[Cell]:
    if seeds is baseline:
        return [Figure(), ""]
    gains, sizes = Counter[str](), Counter[str]()
    for own, other in zip(seeds, baseline, strict=True):
        for decision, beside in zip(own, other, strict=True):
            gains[decision["rule_id"]] += _is_right(decision) - _is_right(beside)
            sizes[decision["rule_id"]] += 1
    interval = paired_interval([gains[rule] for rule in sizes], list(sizes.values()))
    return [Figure(round(100 * gains.total() / sizes.total(), 2)), "{} to {}".format(*interval) if interval else ""]
