"""Sorts utterances by rule text on disk, so that ingestion never holds a corpus in memory."""

import functools
import hashlib
import marshal
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pyarrow as pa

from labeling.records import Utterance
from pipelines.tables import schemas
from pipelines.tables.shards import table_of, write_table
from segmenter.units import rule_id

UTTERANCES_A_SHARD = 10_000
RULES_A_SHARD = 500
_CHARACTERS_A_SHARD = 20_000_000


def is_tuning(source_page: str | None, rule_text: str) -> bool:
    """About a tenth of train, by source page, so that near-copies of a rule text stay on one side."""
    return int(hashlib.sha256((source_page or rule_text).encode()).hexdigest()[:8], 16) % 10 == 0


class Spool:
    def __init__(self, path: Path) -> None:
        self._path, self._database = path, sqlite3.connect(path)
        self._database.executescript(
            """PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32000;
            CREATE TABLE utterances (id TEXT UNIQUE, split TEXT, rule_id TEXT, content BLOB);
            CREATE TABLE rules (rule_id TEXT PRIMARY KEY, text TEXT, in_train INTEGER, first_page TEXT);"""
        )
        self._rule_id = functools.lru_cache(maxsize=256)(rule_id)
        self._note_rule = functools.lru_cache(maxsize=256)(self._store_rule)

    def keep(self, utterances: Sequence[Utterance]) -> str | None:
        """Store all the utterances; or none, and return an id that is taken."""
        for count, utterance in enumerate(utterances):
            history = list(map(tuple, utterance.history))
            evidence = None if utterance.evidence is None else list(map(tuple, utterance.evidence))
            content = (
                utterance.tree_id,
                utterance.source_url,
                utterance.question,
                utterance.scenario,
                history,
                evidence,
                utterance.decision,
                utterance.follow_up,
                [(*reply[:3], str(reply.reading)) for reply in utterance.replies] or None,
                utterance.simulated,
            )
            row = (utterance.utterance_id, utterance.split, self._rule_id(utterance.rule_text), marshal.dumps(content))
            try:
                self._database.execute("INSERT INTO utterances VALUES (?, ?, ?, ?)", row)
            except sqlite3.IntegrityError:
                stored = [(earlier.utterance_id,) for earlier in utterances[:count]]
                self._database.executemany("DELETE FROM utterances WHERE id = ?", stored)
                return utterance.utterance_id
        for utterance in utterances:
            self._note_rule(
                utterance.rule_text,
                utterance.split == "train",
                utterance.source_url if utterance.split == "train" else None,
            )
        return None

    def has_utterances(self) -> bool:
        """Whether anything has been kept."""
        return self._database.execute("SELECT 1 FROM utterances").fetchone() is not None

    def _store_rule(self, text: str, in_train: bool, page: str | None) -> None:
        self._database.execute(
            """INSERT INTO rules VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET
            in_train = max(in_train, excluded.in_train),
            first_page = coalesce(min(first_page, excluded.first_page), first_page, excluded.first_page)""",
            (self._rule_id(text), text, in_train, page),
        )

    def write(self, out: Path) -> dict[str, Any]:
        """Write `utterances/` and `rules/` into `out`, remove the spool, and return the counts."""
        splits = [split for (split,) in self._database.execute("SELECT DISTINCT split FROM utterances")]
        counts = {
            split: write_shards(out / "utterances", split, self._rows(split), schemas.UTTERANCES, UTTERANCES_A_SHARD)
            for split in ("train", "dev", "test")
            if split in splits
        }
        rules = self._database.execute("SELECT rule_id, text, in_train FROM rules ORDER BY rule_id")
        rows = ((text_id, text, bool(in_train)) for text_id, text, in_train in rules)
        rule_count = write_shards(out / "rules", "part", rows, schemas.RULES, RULES_A_SHARD)
        self._database.close()
        self._path.unlink()
        return {"utterances": counts, "rule_texts": rule_count}

    def _rows(self, split: str) -> Iterator[tuple[Any, ...]]:
        current, text, tuning = None, "", False
        ordered = "SELECT id, rule_id, content FROM utterances WHERE split = ? ORDER BY rule_id, rowid"
        for utterance_id, text_id, content in self._database.execute(ordered, (split,)):
            if text_id != current:
                query = "SELECT text, first_page FROM rules WHERE rule_id = ?"
                text, page = self._database.execute(query, (text_id,)).fetchone()
                current, tuning = text_id, split == "train" and is_tuning(page, text)
            tree_id, source_url, *rest = marshal.loads(content)
            yield utterance_id, split, tuning, tree_id, text_id, source_url, text, *rest


def write_shards(folder: Path, prefix: str, rows: Iterable[Sequence[Any]], schema: pa.Schema, size: int) -> int:
    """Write `rows` into shards of at most `size`, and return their count. With no rows there is no table."""
    text, total = schema.get_field_index("rule_text"), 0
    writing: Future[None] | None = None
    # Arrow encodes one shard, without Python's lock, while the next is read.
    with ThreadPoolExecutor(1) as writer:
        for number, shard in enumerate(_cut(rows, size, text)):
            table = table_of(shard, schema)
            if writing:
                writing.result()
            writing = writer.submit(write_table, folder / f"{prefix}-{number:05d}.parquet", table)
            total += len(shard)
    if writing:
        writing.result()
    return total


def _cut(rows: Iterable[Sequence[Any]], size: int, text: int) -> Iterator[list[Sequence[Any]]]:
    shard: list[Sequence[Any]] = []
    characters = 0
    for row in rows:
        shard.append(row)
        characters += len(row[text])
        if len(shard) == size or characters >= _CHARACTERS_A_SHARD:
            yield shard
            shard, characters = [], 0
    if shard:
        yield shard
