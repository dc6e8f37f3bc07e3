"""Data files to `utterances/` and `rules/`."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from clausewise.errors import ClausewiseError
from pipelines.engine.store.files import write_json
from pipelines.formats.documents.reading import Documents
from pipelines.formats.documents.sections import Section
from pipelines.formats.rows import Row
from pipelines.formats.utterances import UtteranceReader
from pipelines.sample.dialogues import sample_records
from pipelines.steps.ingest.documents import write_left_out, write_rule_texts
from pipelines.steps.ingest.spool import UTTERANCES_A_SHARD, Spool
from pipelines.tables import schemas
from pipelines.tables.shards import table_of, write_table


class RuleSearch(Protocol):
    """What ingestion needs of a `RuleFinder`. Importing that would put the search's code in every ingestion's key."""

    documents: Documents
    chosen: set[Section]
    matched: int
    unmatched: int

    def rule_text_for(self, question: str, scenario: str, follow_ups: Sequence[str]) -> str: ...

    def notes(self) -> list[str]: ...


def ingest(
    out: Path,
    files: list[Path],
    columns: dict[str, str],
    skip_invalid: bool,
    is_sample: bool,
    forced: str | None = None,
    root: Path | None = None,
    finder: RuleSearch | None = None,
) -> dict[str, Any]:
    """Write the tables and return their counts. `forced` is --format, and `root` the path that the files are under.

    `finder` searches the documents that --rules names.
    """
    if is_sample:
        records, files = sample_records(files[0]), [out / ".sample.json"]
        files[0].write_text(json.dumps(records), encoding="utf-8")
    spool, rejects = Spool(out / ".spool.sqlite"), _Rejects(out / "rejects")
    reader = UtteranceReader(spool.keep, rejects.add if skip_invalid else None)
    if finder:
        reader.find_rule, reader.leave_out = finder.rule_text_for, rejects.add
    reader.read(files, columns, root, forced)
    if reader.rows_rejected == reader.rows_read:
        raise ClausewiseError(f"All {reader.rows_read:,} rows are invalid. The first: {rejects.first}")
    if finder and finder.unmatched and not spool.has_utterances():
        raise ClausewiseError(f"No dialogue was kept: {finder.unmatched:,} match nothing in --rules. {rejects.first}")
    rejects.flush()
    counts = spool.write(out)
    write_rule_texts(out, reader.rule_files | (finder.chosen if finder else set()))
    if reader.quotes:
        write_json(out / "quotes.json", reader.quotes)
    if not counts["utterances"]:
        raise reader.no_dialogues()
    sizes = ", ".join(f"{count:,} {split}" for split, count in counts["utterances"].items())
    notes = [f"Utterances: {sizes}. Rule texts: {counts['rule_texts']:,}."]
    notes += [*(finder.notes() if finder else []), *reader.notes()]
    named = Documents()
    for name, outline in reader.outlines.items():
        named.note_losses(name.removesuffix("#"), outline)  # The mark is that of a Markdown file taken whole.
    notes += named.notes() + write_left_out(out, named.left_out | (finder.documents.left_out if finder else {}))
    if reader.rows_rejected:
        notes.append(
            f"Rejected {reader.rows_rejected:,} of {reader.rows_read:,} rows; rejects/ has each with its reason."
        )
    rows = {"rows_read": reader.rows_read, "rows_rejected": reader.rows_rejected, "dialogues": reader.dialogues}
    if finder:
        rows |= {"dialogues_matched": finder.matched, "dialogues_unmatched": finder.unmatched}
        reader.passed_over += Counter({"dialogues that match no rule text": finder.unmatched})  # For the report.
    fields = {f"the field {name!r}": count for name, count in reader.unread_columns.items()}
    left_out = {"passed_over": dict(sorted((reader.passed_over | Counter(fields)).items()))}
    readings = {"readings": sorted(reader.readings)}
    return {**counts, **rows, "repairs": dict(reader.repairs), **left_out, **readings, "notes": notes}


class _Rejects:
    def __init__(self, folder: Path) -> None:
        self.folder, self.shards, self.first = folder, 0, ""
        self.rows: list[tuple[str, ...]] = []

    def add(self, row: Row, reason: str) -> None:
        self.first = self.first or f"{row.source}, {reason}"
        cells = (row.source.path.name, row.position, reason, json.dumps(row.fields, ensure_ascii=False, default=str))
        self.rows.append(tuple(cell.encode(errors="backslashreplace").decode() for cell in cells))
        if len(self.rows) == UTTERANCES_A_SHARD:
            self.flush()

    def flush(self) -> None:
        if self.rows:
            write_table(self.folder / f"part-{self.shards:05d}.parquet", table_of(self.rows, schemas.REJECTS))
            self.rows, self.shards = [], self.shards + 1
