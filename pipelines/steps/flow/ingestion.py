"""SCONE's files to `episodes/`, or CoQA's or QuAC's to `conversations/`, with their weak labels."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from clausewise.errors import ClausewiseError, shorten
from model.flow.datasets.base import FlowDataset
from model.flow.datasets.conversational import ConversationalDataset, Turn
from model.flow.datasets.scone import Scone
from model.flow.datasets.table import DATASETS
from pipelines.formats.conversations import read_dialogues
from pipelines.formats.scone import read_stories
from pipelines.formats.sources import Source, open_sources
from pipelines.formats.splits import split_named
from pipelines.steps.ingest.spool import is_tuning
from pipelines.tables import schemas
from pipelines.tables.shards import table_of, write_table

Row = tuple[Any, ...]
"""A table's values, in the order of its schema. The first is the id."""


def ingest_flow(out: Path, files: list[Path], dataset: str) -> dict[str, Any]:
    """Write the data set's table, one file a split. Returns each split's count, and notes for the user."""
    table_name = DATASETS[dataset].table
    table = _TABLES[table_name]
    rows_by_split = _read_splits(files, DATASETS[dataset])
    for split, rows in rows_by_split.items():
        write_table(out / table_name / f"{split}-00000.parquet", table_of(rows, table.schema))
    counts = {split: len(rows_by_split[split]) for split in ("train", "dev", "test") if split in rows_by_split}
    summary = f"{table_name.title()}: {', '.join(f'{count:,} {split}' for split, count in counts.items())}."
    return {
        "splits": counts,
        "notes": [summary, *table.notes([row for rows in rows_by_split.values() for row in rows])],
    }


def _read_splits(files: list[Path], dataset: FlowDataset) -> dict[str, list[Row]]:
    splits: dict[str, dict[str, Row]] = defaultdict(dict)
    for source in open_sources(files, (dataset.suffix,)):
        if not _belongs(source, dataset):
            continue
        try:
            split = source.split
        except ClausewiseError:
            raise ClausewiseError(f"The name of {source} suggests two splits. Rename it.") from None
        rows_by_id = splits[split]
        count_before = len(rows_by_id)
        for row in _TABLES[dataset.table].read(source, dataset, split):
            if rows_by_id.setdefault(row[0], row) is not row:
                raise ClausewiseError(f"{source}: the id {shorten(row[0])} is repeated in {split}. Keep one.")
        if len(rows_by_id) == count_before:
            raise ClausewiseError(
                f"{source} is empty: it has no {dataset.name} records. Download it again, or remove it."
            )
    if "train" not in splits:
        example = f"{dataset.file_word}-train{dataset.suffix}"
        raise ClausewiseError(f"--data has no training file for {dataset.name}. Name it like {example}.")
    return {split: list(rows_by_id.values()) for split, rows_by_id in splits.items()}


def _belongs(source: Source, dataset: FlowDataset) -> bool:
    """Whether a file's name has a split, and no other data set. A `-orig` file would repeat its domain's episodes."""
    words = set(re.split(r"[^a-z]+", source.path.name.lower()))
    file_words = {other.file_word for other in DATASETS.values()}
    named = words & file_words or {Path(str(source)).parent.name.lower()} & file_words
    return any(map(split_named, words)) and named <= {dataset.file_word} and "orig" not in words


def _episode_rows(source: Source, dataset: Scone, split: str) -> Iterator[Row]:
    for story in read_stories(source, dataset, split):
        yield story.id, split, story.start, story.instructions, story.states, story.actions


def _episode_notes(rows: Collection[Row]) -> list[str]:
    count = sum(None in actions for *_, actions in rows)
    note = f"{count:,} dev or test episodes have a later state that is missing, or that no action explains."
    return [note] if count else []


def _conversation_rows(source: Source, dataset: ConversationalDataset, split: str) -> Iterator[Row]:
    for dialogue_id, page, passage, turns in read_dialogues(source, dataset):
        if split == "train" and turns[0].reply is None:
            raise ClausewiseError(f"{source}: dialogue {shorten(dialogue_id)} has no answers to train on.")
        yield dialogue_id, split, split == "train" and is_tuning(page, passage), passage, list(map(_turn_row, turns))


def _turn_row(turn: Turn) -> Row:
    answer, kind, span = turn.reply or (None, None, None)
    return turn.id, turn.question, turn.references, answer, kind, *(span or (None, None))


class _Table(NamedTuple):
    schema: pa.Schema
    read: Callable[[Source, Any, str], Iterator[Row]]
    notes: Callable[[Collection[Row]], list[str]]


_TABLES = {
    "episodes": _Table(schemas.EPISODES, _episode_rows, _episode_notes),
    "conversations": _Table(schemas.CONVERSATIONS, _conversation_rows, lambda rows: []),
}
