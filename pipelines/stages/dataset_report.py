"""Stage: `report.html` and `stats.json`."""

from collections import Counter
from pathlib import Path
from typing import Any

from pipelines.report.page import write_page
from pipelines.store.files import write_json
from pipelines.tables import read_rows, shard_files


def build(
    out: Path,
    utterances: Path,
    units: Path,
    alignments: Path,
    labels: Path,
    gold: Path | None,
    labeler: str,
    is_sample: bool,
    ingestion: dict[str, Any],
) -> dict[str, Any]:
    counts = Counter(row["split"] for row in read_rows(shard_files(labels), ["split"]))
    stats = {split: {"utterances": count} for split, count in counts.items()}
    write_json(out / "stats.json", stats)
    write_page(out / "report.html", title="Dataset report", figures=stats)
    return {"notes": []}
