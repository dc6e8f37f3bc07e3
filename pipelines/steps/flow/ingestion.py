"""SCONE's files to `episodes/`, or CoQA's or QuAC's to `conversations/`, with their weak labels."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError, shorten
from model.flow.scone.worlds import WORLDS
from model.flow.settings import scone_domain
from pipelines.formats.conversations import read_dialogues
from pipelines.formats.scone import read_stories
from pipelines.formats.sources import Source, open_sources, split_named
from pipelines.steps.ingest.spool import is_tuning
from pipelines.tables import schemas
from pipelines.tables.shards import table_of, write_table


def ingest_flow(out: Path, files: list[Path], dataset: str) -> dict[str, Any]:
    domain = scone_domain(dataset)
    rows: dict[str, dict[str, tuple[Any, ...]]] = defaultdict(dict)
    for source in open_sources(files, (".tsv",) if domain else (".json",)):
        if not _belongs(source, dataset):
            continue
        try:
            split = source.split
        except ClausewiseError:
            raise ClausewiseError(f"The name of {source} suggests two splits. Rename it.") from None
        before = len(rows[split])
        for row in _episodes(source, domain, split) if domain else _conversations(source, dataset, split):
            if rows[split].setdefault(row[0], row) is not row:
                raise ClausewiseError(f"{source}: the id {shorten(row[0])} is repeated in {split}. Keep one.")
        if len(rows[split]) == before:
            raise ClausewiseError(f"{source} is empty: it has no {dataset} records. Download it again, or remove it.")
    if "train" not in rows:
        example = f"{domain}-train.tsv" if domain else f"{dataset}-train.json"
        raise ClausewiseError(f"--data has no training file for {dataset}. Name it like {example}.")
    table, schema = ("episodes", schemas.EPISODES) if domain else ("conversations", schemas.CONVERSATIONS)
    for split, own in rows.items():
        write_table(out / table / f"{split}-00000.parquet", table_of(list(own.values()), schema))
    counts = {split: len(rows[split]) for split in ("train", "dev", "test") if split in rows}
    notes = [f"{table.title()}: {', '.join(f'{count:,} {split}' for split, count in counts.items())}."]
    if domain and (odd := sum(None in row[-1] for own in rows.values() for row in own.values())):
        notes.append(f"{odd:,} dev or test episodes have a later state that is missing, or that no action explains.")
    return {"splits": counts, "notes": notes}


def _belongs(source: Source, dataset: str) -> bool:
    """Whether a file's name has a split, and no other data set. A `-orig` file would repeat its domain's episodes."""
    words = set(re.split(r"[^a-z]+", source.path.name.lower()))
    names = {*WORLDS, "coqa", "quac"}
    named = words & names or {Path(str(source)).parent.name.lower()} & names
    return any(map(split_named, words)) and named <= {scone_domain(dataset) or dataset} and "orig" not in words


def _episodes(source: Source, domain: str, split: str) -> Iterator[tuple[Any, ...]]:
    for story in read_stories(source, WORLDS[domain], split):
        yield story.id, split, *story[1:]


def _conversations(source: Source, dataset: str, split: str) -> Iterator[tuple[Any, ...]]:
    for identity, page, passage, turns in read_dialogues(source, dataset):
        if split == "train" and turns[0].reply is None:
            raise ClausewiseError(f"{source}: dialogue {shorten(identity)} has no answers to train on.")
        stored = [
            (*turn[:3], *((reply.text, reply.kind, *(reply.span or (None, None))) if reply else (None,) * 4))
            for turn in turns
            for reply in [turn.reply]
        ]
        yield identity, split, split == "train" and is_tuning(page, passage), passage, stored
