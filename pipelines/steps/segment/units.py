"""`rules/` to `units/`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clausewise.answer_file import AnswerFile, recalled
from labeling.rulebook.units import units_at_quotes
from pipelines.engine.beam import run_shards
from pipelines.engine.cluster import Runner
from pipelines.engine.segmenter_choice import SegmenterChoice
from pipelines.steps.segment.segmenters import load_segmenter
from pipelines.tables import schemas
from pipelines.tables.records import load_corrections
from pipelines.tables.shards import read_rows, shard_files, table_of, write_table
from segmenter.units import Unit


def segment_rules(
    out: Path,
    rules: Path,
    choice: SegmenterChoice,
    conditions: str,
    device: str,
    runner: Runner,
    quotes: Path | None,
    readings: AnswerFile,
) -> dict[str, Any]:
    """Cut each shard of `rules` into a shard of `out/units`, and return the count of units.

    A network's units, or a user's function's, are kept in `readings`, and a text that is there is not cut again.
    """
    kept = readings if choice.plugin and (choice.path or choice.user_part) else None
    shards = [
        SegmentShard(file, out / "units" / file.name, choice, conditions, device, quotes, kept)
        for file in shard_files(rules)
    ]
    counts = run_shards(shards, out, runner)
    return {"units": counts["units"], "readings": kept and kept.path.name, "notes": [f"Units: {counts['units']:,}."]}


@dataclass
class SegmentShard:
    """One worker's task: the shard `rules` to the shard `units`."""

    rules: Path
    units: Path
    choice: SegmenterChoice
    conditions: str
    device: str
    quotes: Path | None
    readings: AnswerFile | None

    def run(self) -> dict[str, int]:
        texts = {row["rule_id"]: row["rule_text"] for row in read_rows([self.rules])}

        def cut(uncut: list[str]) -> list[list[Unit]]:
            return load_segmenter(self.choice.plugin, self.choice.path, self.conditions, self.device, texts).units(
                uncut
            )

        fields = recalled(self.readings, list(texts.values()), cut)
        by_rule = {identity: list(map(Unit._make, units)) for identity, units in zip(texts, fields, strict=True)}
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
