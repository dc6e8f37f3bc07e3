"""Documents to `rule_texts/` and `rules/`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa

from pipelines.formats.documents.reading import read_documents
from pipelines.formats.documents.sections import Section
from pipelines.steps.ingest.spool import RULES_A_SHARD
from pipelines.tables import schemas
from pipelines.tables.shards import table_of, write_table
from segmenter.units import rule_id


def ingest_documents(out: Path, root: Path, forced: str | None) -> dict[str, Any]:
    """Write the tables of the documents at or under `root`, and return their counts. `forced` is --format."""
    documents = read_documents(root, forced)
    write_rule_texts(out, documents.sections)
    rules = sorted({(rule_id(section.rule_text), section.rule_text, True) for section in documents.sections})
    _write_shards(out / "rules", rules, schemas.RULES)
    read, failed = len({section.source for section in documents.sections}), len(documents.failures)
    return {
        "utterances": {},
        "rule_texts": len(rules),
        "documents_read": read,
        "documents_failed": documents.failures,
        "notes": [f"Documents read: {read:,} of {read + failed:,}. Rule texts: {len(rules):,}.", *documents.notes()],
    }


def write_rule_texts(out: Path, sections: Iterable[Section]) -> None:
    """Write `out/rule_texts`, with a row for each place where a text stands. Without sections there is no table."""
    rows = sorted((rule_id(section.rule_text), *section) for section in set(sections))
    _write_shards(out / "rule_texts", rows, schemas.RULE_TEXTS)


def _write_shards(folder: Path, rows: list[tuple[Any, ...]], schema: pa.Schema) -> None:
    for number, start in enumerate(range(0, len(rows), RULES_A_SHARD)):
        write_table(folder / f"part-{number:05d}.parquet", table_of(rows[start : start + RULES_A_SHARD], schema))
