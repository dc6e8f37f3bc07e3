"""Streams the utterances of any data files, and accounts for every row."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from clausewise.errors import ClausewiseError, shorten
from labeling.records import Utterance
from pipelines.formats.columns import COLUMNS
from pipelines.formats.dialogue_log import dialogues, parse_dialogue
from pipelines.formats.discovery import DATA_SUFFIXES, SHEET_SUFFIXES
from pipelines.formats.json_rows import json_rows
from pipelines.formats.rows import FieldNames, Row
from pipelines.formats.sharc import parse_record
from pipelines.formats.sources import Source, open_sources


@dataclass
class UtteranceReader:
    """Hands each record's utterances to `keep`, which returns an id that it already has, or None if it kept them."""

    keep: Callable[[Sequence[Utterance]], str | None]
    reject: Callable[[Row, str], None] | None = None
    """Takes each bad row and its reason. Without it, a bad row stops the reading."""
    rows_read: int = 0
    rows_rejected: int = 0
    repairs: Counter[str] = field(default_factory=Counter)
    unread_columns: set[str] = field(default_factory=set)
    _unnamed: Counter[str] = field(default_factory=Counter)

    def read(self, files: Iterable[Path], columns: Mapping[str, str]) -> None:
        names = FieldNames(columns)
        for source in open_sources(files, DATA_SUFFIXES):
            before = self.rows_read
            if source.suffix in SHEET_SUFFIXES:
                for rows in dialogues(source, names):
                    self.unread_columns |= rows[0].fields.keys() - {"", "extra_cells", *COLUMNS}
                    self._take(rows, parse_dialogue, "dialogue_id")
            else:
                for row in json_rows(source, names):
                    self._take([row], self._parse_json, "utterance_id")
            if self.rows_read == before:
                raise _empty(source)

    def _take(
        self, rows: Sequence[Row], parse: Callable[[Sequence[Row], list[str]], list[Utterance]], id_field: str
    ) -> None:
        self.rows_read += len(rows)
        repairs: list[str] = []
        try:
            if repeated := self.keep(parse(rows, repairs)):
                raise rows[0].error(
                    f"the id {shorten(repeated)} is repeated. Give each its own {id_field!r}, in any file."
                )
        except ClausewiseError as error:
            if self.reject is None:
                raise
            self.rows_rejected += len(rows)
            for row in rows:
                self.reject(row, str(error).removeprefix(f"{row.source}, "))
        else:
            if repairs:
                self.repairs.update(repairs)

    def _parse_json(self, rows: Sequence[Row], repairs: list[str]) -> list[Utterance]:
        (row,) = rows
        if row.problem:
            raise row.error(row.problem)
        try:
            if row.fields.get("follow_up_question"):
                raise ClausewiseError("field 'follow_up_question' belongs in 'history'. Save a log of turns as CSV.")
            utterance = parse_record(row.fields, row.source, repairs)
        except ClausewiseError as error:
            raise row.error(error) from None
        if utterance.utterance_id:
            return [utterance]
        self._unnamed[utterance.split] += 1
        return [utterance._replace(utterance_id=f"{utterance.split}#{self._unnamed[utterance.split]}")]


def read_utterances(files: Iterable[Path], columns: Mapping[str, str]) -> list[Utterance]:
    """All the utterances of files that fit in memory, in order."""
    found: dict[str, Utterance] = {}

    def keep(utterances: Sequence[Utterance]) -> str | None:
        repeated = next((u.utterance_id for u in utterances if u.utterance_id in found), None)
        found.update((utterance.utterance_id, utterance) for utterance in utterances)
        return repeated

    UtteranceReader(keep).read(files, columns)
    return list(found.values())


def _empty(source: Source) -> ClausewiseError:
    return ClausewiseError(f"{source} is empty: it has no records. Export it again, or remove it.")
