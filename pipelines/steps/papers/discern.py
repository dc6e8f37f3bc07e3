"""DISCERN's Tables 2 to 6, with the figures of Gao et al. (2020) beside ours."""

from collections.abc import Mapping, Sequence
from typing import Any

from labeling.dialogue.trees import LOGICAL_TYPES
from labeling.records import DECISIONS
from pipelines.steps.papers.rows import ROWS
from pipelines.steps.papers.table import Cell, Figure, Table

Seeds = Sequence[Mapping[str, Any]]
"""One row's figures, for each seed."""

_PUBLISHED: dict[str, dict[str, list[tuple[float, ...]]]] = {
    "2": {"discern": [(71.9,), (75.8,), (73.3,), (99.3,)]},
    "3": {"discern": [(64.23, 0.84), (50.85, 0.89)], "bert": [(64.13, 0.43), (50.73, 0.72)]},
    "4": {
        "discern": [(74.97, 0.27), (79.55, 0.35)],
        "bert": [(73.07, 0.21), (77.77, 0.24)],
        "no-edu": [(73.34, 0.22), (78.25, 0.57)],
        "no-trans": [(74.25, 0.36), (78.78, 0.57)],
        "no-encoded": [(73.55, 0.26), (78.19, 0.30)],
        "no-entailment": [(72.95, 0.23), (77.53, 0.19)],
    },
    "5": {
        "simple": [(82.78, 1.48), (86.91, 1.31)],
        "disjunction": [(69.97, 1.85), (75.89, 1.38)],
        "conjunction": [(74.47, 2.41), (79.78, 1.74)],
        "other": [(73.29, 2.53), (77.17, 1.54)],
    },
    "6": {
        "answerable": [(73.55, 0.33), (73.46, 0.27), (86.41, 0.39), (81.13, 0.39)],
        "history": [(79.29, 1.62), (76.37, 1.95), (92.41, 0.38), (90.12, 0.68)],
        "scenario": [(63.50, 1.58), (60.18, 1.72), (82.76, 0.46), (59.40, 1.04)],
        "evidence": [(84.93, 0.29), (84.37, 0.24), (91.46, 0.68), (89.90, 1.40)],
    },
}
_ACCURACY = {"Micro": "micro_accuracy", "Macro": "macro_accuracy"}
_ENTAILMENT = {"Entailment micro": "entailment_micro", "Entailment macro": "entailment_macro"}
_SUBSETS = {"answerable": "Answerable", "history": "Dialogue history", "scenario": "Scenario"}
_SOURCE = "Published: Gao et al. (2020), on the official dev set, trained on all of train."
_CEILING = (
    "The Evidence row is a ceiling: it gives the model the evidence in place of the scenario, which no user would. "
    "Entailment is scored against the weak labels."
)


def discern_tables(results: Mapping[str, Seeds], note: str) -> list[Table]:
    """The tables that these rows fill."""
    lines: list[tuple[str, str, Seeds]] = []
    for row, seeds in results.items():
        title = ROWS["discern"][row].title
        if row == "shortcuts":
            lines += [(row, f"{title}: {name}", [seed[name] for seed in seeds]) for name in seeds[0]]
        else:
            lines.append((row, title, seeds))

    def by_model(number: str, title: str, columns: Mapping[str, str], part: str | None = None) -> Table:
        rows = [
            [name, *_beside([seed[part] if part else seed for seed in seeds], columns, _PUBLISHED[number].get(row))]
            for row, name, seeds in lines
        ]
        filled = [cells for cells in rows if any(cell != Figure() for cell in cells[1::2])]
        return Table(f"table-{number}", f"Table {number}: {title}", _header(["Model"], columns), filled, note)

    def by_subset(number: str, title: str, columns: Mapping[str, str], subsets: Mapping[str, str], more: str) -> Table:
        rows = [
            [
                name,
                label,
                subset[0]["utterances"],
                *_beside(subset, columns, _PUBLISHED[number][key] * (row == "discern")),
            ]
            for row, name, seeds in lines
            for key, label in subsets.items()
            if (subset := [seed[key] for seed in seeds if key in seed])
        ]
        header = _header(["Model", "Subset", "Utterances"], columns)
        return Table(f"table-{number}", f"Table {number}: {title}", header, rows, f"{note} {more}".strip())

    note = f"{note} {_SOURCE}"
    tables = [
        by_model("2", "Accuracy by class", {name.title(): name for name in DECISIONS}, "class_accuracy"),
        by_model("3", "Oracle question generation", {"BLEU-1": "oracle_bleu_1", "BLEU-4": "oracle_bleu_4"}),
        by_model("4", "Decision accuracy", _ACCURACY),
        by_subset("5", "Accuracy by logical type", _ACCURACY, {name: name.title() for name in LOGICAL_TYPES}, ""),
        by_subset(
            "6", "Accuracy by subset", _ACCURACY | _ENTAILMENT, _SUBSETS | {"evidence": "Evidence (ceiling)"}, _CEILING
        ),
    ]
    return [table for table in tables if table.rows]


def _header(first: Sequence[str], columns: Mapping[str, str]) -> list[str]:
    return [*first, *(title for name in columns for title in (name, f"{name}, published"))]


def _beside(seeds: Seeds, columns: Mapping[str, str], published: Sequence[tuple[float, ...]] | None) -> list[Cell]:
    pairs = zip(columns.values(), published or [()] * len(columns), strict=True)
    return [figure for key, theirs in pairs for figure in (Figure.over(s.get(key) for s in seeds), Figure(*theirs))]
