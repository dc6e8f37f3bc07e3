"""FlowDelta's Tables 4 and 5, with the figures of Yeh and Chen (2019) beside ours."""

from collections.abc import Mapping, Sequence
from typing import Any

from clausewise.errors import ClausewiseError, shorten
from pipelines.steps.papers.rows import ROWS
from pipelines.steps.papers.table import Cell, Figure, Table

_PUBLISHED_COQA_F1 = {"flow": 76.7, "skip": 76.9, "double": 76.7, "hadamard": 77.2, "delta": 77.6}
_COLUMNS = {"f1": "F1", "heq_q": "HEQ-Q", "heq_d": "HEQ-D", "accuracy_3": "After 3", "accuracy_5": "After 5"}
_SOURCE = "Published: Yeh and Chen (2019), who compare the variants on CoQA alone."

Transcripts = Mapping[str, Mapping[str, Any]]
"""By dialogue, its `questions`, a model's `answers`, and the `gold` ones."""


def variants_table(results: Mapping[str, Sequence[Mapping[str, Any]]], note: str) -> Table:
    keys = [key for key in _COLUMNS if any(key in seeds[0] for seeds in results.values())]
    rows: list[list[Cell]] = [
        [
            ROWS["flowdelta"][row].title,
            *(Figure.over(seed[key] for seed in seeds) for key in keys),
            Figure(_PUBLISHED_COQA_F1.get(row)),
        ]
        for row, seeds in results.items()
    ]
    header = ["Variant", *(_COLUMNS[key] for key in keys), "CoQA F1, published"]
    return Table("table-4", "Table 4: The Flow variants", header, rows, f"{note} {_SOURCE}")


def dialogue_table(models: Mapping[str, Transcripts], dialogue: str | None) -> Table:
    """Flow and FlowDelta, as in the paper; without both, the first and last of the chosen rows."""
    names = ["flow", "delta"] if {"flow", "delta"} <= models.keys() else list(models)
    shown = {name: models[name] for name in (names[0], names[-1])}
    first, last = shown[names[0]], shown[names[-1]]
    differing = [identity for identity in first if first[identity]["answers"] != last[identity]["answers"]]
    identity = dialogue or (differing or list(first))[0]
    if identity not in first:
        raise ClausewiseError(
            f"--dialogue {shorten(identity)} is not in the split. Its first is {next(iter(first))!r}."
        )
    columns = [
        first[identity]["questions"],
        *(transcripts[identity]["answers"] for transcripts in shown.values()),
        first[identity]["gold"],
    ]
    header = ["Turn", *(ROWS["flowdelta"][name].title for name in shown), "Gold"]
    rows = [[cell or "" for cell in turn] for turn in zip(*columns, strict=True)]
    start = f" It starts from {first[identity]['start']}." if "start" in first[identity] else ""
    why = "" if dialogue or not differing else ", the first where the answers differ"
    return Table(
        "table-5",
        "Table 5: Answers through one dialogue",
        header,
        rows,
        f"Dialogue {identity}{why}; first seed.{start}",
    )
