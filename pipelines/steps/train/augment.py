"""`augmented/`, from the train rows that are not tuning rows."""

import heapq
from collections import Counter
from pathlib import Path
from typing import Any

import pyarrow as pa

from labeling.dialogue.augment import augment
from pipelines.tables import schemas
from pipelines.tables.shards import read_rows, write_table
from segmenter.units import rule_id

_SCENARIOS_TO_BORROW = 5_000


def augment_labels(out: Path, labels: list[Path], kinds: list[str], seed: int) -> dict[str, Any]:
    told = (
        row["scenario"] for row in read_rows(labels, ["scenario", "tuning"]) if row["scenario"] and not row["tuning"]
    )
    scenarios = sorted(set(heapq.nsmallest(_SCENARIOS_TO_BORROW, told, key=rule_id)))
    counts: Counter[str] = Counter()
    for file in labels:
        sources = (row for row in read_rows([file]) if row["decision"] and not row["tuning"])
        rows = [new for row in sources for new in augment(row, kinds, scenarios, seed)]
        # A file for each kind, so that a model is retrained only for the kinds that it reads.
        for kind in {row["augmentation"] for row in rows}:
            table = pa.Table.from_pylist([row for row in rows if row["augmentation"] == kind], schemas.AUGMENTED)
            write_table(out / "augmented" / f"{file.stem}-{kind}.parquet", table)
        counts.update(row["augmentation"] for row in rows)
    return {"rows": dict(counts), "notes": [f"Augmented rows: {', '.join(f'{counts[k]:,} {k}' for k in kinds)}."]}
