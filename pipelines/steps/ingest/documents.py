"""Documents to `rule_texts/` and `rules/`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pipelines.formats.documents.reading import read_documents
from pipelines.formats.documents.sections import Section
from pipelines.steps.ingest.spool import RULES_A_SHARD, write_shards
from pipelines.tables import schemas
from segmenter.units import rule_id


def ingest_documents(out: Path, root: Path, forced: str | None) -> dict[str, Any]:
    """Write the tables of the documents at or under `root`, and return their counts. `forced` is --format."""
    documents = read_documents(root, forced)
    write_rule_texts(out, documents.sections)
    rules = sorted({(rule_id(section.rule_text), section.rule_text, True) for section in documents.sections})
    write_shards(out / "rules", "part", rules, schemas.RULES, RULES_A_SHARD)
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
    write_shards(out / "rule_texts", "part", rows, schemas.RULE_TEXTS, RULES_A_SHARD)
