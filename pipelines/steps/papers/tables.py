"""`tables/`, from the figures of a sweep's runs."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from pipelines.engine.store.files import read_json
from pipelines.steps.papers.discern import discern_tables
from pipelines.steps.papers.flowdelta import Transcripts, dialogue_table, variants_table
from pipelines.steps.papers.labels import labels_table
from pipelines.steps.papers.table import Table


def write_tables(
    out: Path, paper: str, split: str, note: str, dialogue: str | None, cells: dict[str, list[Path]]
) -> dict[str, Any]:
    """`cells` has each run's files under "ROW SEED"."""
    tables = (
        [_labels_table(note, cells)] if paper == "labels" else _published_tables(paper, split, note, dialogue, cells)
    )
    for table in tables:
        table.write(out / "tables")
    return {"notes": [table.markdown() for table in tables if table.name in ("table-4", "labels")]}


def _labels_table(note: str, cells: dict[str, list[Path]]) -> Table:
    results: dict[str, list[Any]] = defaultdict(list)
    for cell, files in cells.items():
        results[cell.split()[0]] += [read_json(file) for file in files if file.stem == "decisions"]
    return labels_table(results, note)


def _published_tables(
    paper: str, split: str, note: str, dialogue: str | None, cells: dict[str, list[Path]]
) -> list[Table]:
    results: dict[str, list[dict[str, Any]]] = defaultdict(list)
    transcripts: dict[str, Transcripts] = {}
    for cell, files in cells.items():
        row, contents = cell.split()[0], {file.stem: read_json(file) for file in files}
        if row != "shortcuts" and "metrics" not in contents:
            raise ClausewiseError(f"The {split} split has no answers to score. Pass another --split.")
        transcripts.setdefault(row, contents.pop("transcripts", {}))
        overall = contents.pop("metrics", {}).get(split, {})
        results[row].append(overall | {name: figures for part in contents.values() for name, figures in part.items()})
    if paper == "discern":
        tables = discern_tables(results, note)
    else:
        tables = [variants_table(results, note), dialogue_table(transcripts, dialogue)]
    if not tables:
        raise ClausewiseError(f"The {split} split has no answers to score. Pass another --split.")
    return tables
