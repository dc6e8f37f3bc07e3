"""`rules/` to `units/`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clausewise.plugins import Plugin
from pipelines.engine.beam import run_shards
from pipelines.engine.cluster import Runner
from pipelines.steps.segment.segmenters import make_segmenter
from pipelines.tables import schemas
from pipelines.tables.shards import read_rows, shard_files, table_of, write_table


def segment_rules(
    out: Path, rules: Path, kind: str, segmenter: Path | Plugin | None, conditions: str, device: str, runner: Runner
) -> dict[str, Any]:
    shards = [
        SegmentShard(file, out / "units" / file.name, kind, segmenter, conditions, device)
        for file in shard_files(rules)
    ]
    counts = run_shards(shards, out, runner)
    return {"units": counts["units"], "notes": [f"Units: {counts['units']:,}."]}


@dataclass
class SegmentShard:
    rules: Path
    units: Path
    kind: str
    segmenter: Path | Plugin | None
    conditions: str
    device: str

    def run(self) -> dict[str, int]:
        texts = {row["rule_id"]: row["rule_text"] for row in read_rows([self.rules])}
        segment = make_segmenter(self.kind, self.segmenter, self.conditions, self.device, texts)
        rows = [
            (identity, index, unit.sentence_index, unit.kind, unit.start, unit.end, text[unit.start : unit.end])
            for (identity, text), units in zip(texts.items(), segment(list(texts.values())), strict=True)
            for index, unit in enumerate(units)
        ]
        write_table(self.units, table_of(rows, schemas.UNITS))
        return {"units": len(rows)}
