"""`rules/` to `units/`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from labeling.rulebook.units import units_at_quotes
from pipelines.engine.beam import run_shards
from pipelines.engine.cluster import Runner
from pipelines.engine.segmenter_choice import SegmenterChoice
from pipelines.steps.segment.segmenters import load_segmenter
from pipelines.tables import schemas
from pipelines.tables.records import load_corrections
from pipelines.tables.shards import read_rows, shard_files, table_of, write_table


def segment_rules(
    out: Path, rules: Path, choice: SegmenterChoice, conditions: str, device: str, runner: Runner, quotes: Path | None
) -> dict[str, Any]:
    """Cut each shard of `rules` into a shard of `out/units`, and return the count of units."""
    shards = [
        SegmentShard(file, out / "units" / file.name, choice, conditions, device, quotes) for file in shard_files(rules)
    ]
    counts = run_shards(shards, out, runner)
    return {"units": counts["units"], "notes": [f"Units: {counts['units']:,}."]}


@dataclass
class SegmentShard:
    """One worker's task: the shard `rules` to the shard `units`."""

    rules: Path
    units: Path
    choice: SegmenterChoice
    conditions: str
    device: str
    quotes: Path | None

    def run(self) -> dict[str, int]:
        texts = {row["rule_id"]: row["rule_text"] for row in read_rows([self.rules])}
        segmenter = load_segmenter(self.choice.plugin, self.choice.path, self.conditions, self.device, texts)
        by_rule = dict(zip(texts, segmenter.units(list(texts.values())), strict=True))
        for identity, places in load_corrections(self.quotes).items():
            if identity in by_rule:
                spans = [place.spans[0] for place in places.values()]
                by_rule[identity] = units_at_quotes(texts[identity], by_rule[identity], spans)
        rows = [
            (identity, index, unit.sentence_index, unit.kind, unit.start, unit.end, text[unit.start : unit.end])
            for identity, text in texts.items()
            for index, unit in enumerate(by_rule[identity])
        ]
        write_table(self.units, table_of(rows, schemas.UNITS))
        return {"units": len(rows)}
