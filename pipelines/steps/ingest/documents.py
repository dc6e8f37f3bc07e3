"""Documents to `rule_texts/`, `rules/` and `left_out/`."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pipelines.formats.documents.blocks import Block
from pipelines.formats.documents.left_out import left_out_note
from pipelines.formats.documents.reading import read_documents
from pipelines.formats.documents.sections import Section
from pipelines.steps.ingest.spool import RULES_A_SHARD, write_shards
from pipelines.tables import schemas
from pipelines.tables.shards import table_of, write_table
from segmenter.units import rule_id


def ingest_documents(out: Path, root: Path, forced: str | None) -> dict[str, Any]:
    """Write the tables of the documents at or under `root`, and return their counts. `forced` is --format."""
    documents = read_documents(root, forced)
    write_rule_texts(out, documents.sections)
    rules = sorted({(rule_id(section.rule_text), section.rule_text, True) for section in documents.sections})
    write_shards(out / "rules", "part", rules, schemas.RULES, RULES_A_SHARD)
    read, failed = len({section.source for section in documents.sections}), len(documents.failures)
    notes = [f"Documents read: {read:,} of {read + failed:,}. Rule texts: {len(rules):,}.", *documents.notes()]
    return {
        "utterances": {},
        "rule_texts": len(rules),
        "documents_read": read,
        "documents_failed": documents.failures,
        "notes": notes + write_left_out(out, documents.left_out),
    }


def write_rule_texts(out: Path, sections: Iterable[Section]) -> None:
    """Write `out/rule_texts`, with a row for each place where a text stands. Without sections there is no table."""
    rows = sorted((rule_id(section.rule_text), *section) for section in set(sections))
    write_shards(out / "rule_texts", "part", rows, schemas.RULE_TEXTS, RULES_A_SHARD)


def write_left_out(out: Path, left_out: Mapping[str, list[Block]]) -> list[str]:
    """Write `out/left_out` from each file's passages, if there are any, and return a note for the summary."""
    rows = [(name, passage.reason, passage.text) for name in sorted(left_out) for passage in left_out[name]]
    if rows:
        write_table(out / "left_out" / "part-00000.parquet", table_of(rows, schemas.LEFT_OUT))
    return left_out_note((passage for passages in left_out.values() for passage in passages), "left_out/ has each.")
