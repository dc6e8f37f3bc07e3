"""`labels/`, one row for each utterance."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from labeling.dialogue.entailment import EntailmentRule, label_utterance
from pipelines.engine.beam import run_shards
from pipelines.engine.cluster import Runner
from pipelines.tables import schemas
from pipelines.tables.records import DIALOGUE_COLUMNS, alignments_by_rule, dialogue_of, scenario_states, units_by_rule
from pipelines.tables.shards import (
    RuleRange,
    open_shard,
    overlapping,
    read_range,
    rule_ranges,
    shard_files,
    table_of,
    write_table,
)

_ALIGNMENT_COLUMNS = [name for name in schemas.ALIGNMENTS.names if name != "votes"]
_SCENARIO_COLUMNS = ["rule_id", "split", "scenario", "state"]


def build_labels(
    out: Path,
    utterances: Path,
    units: Path,
    alignments: Path,
    trees: Path,
    scenarios: Path | None,
    entailment_rule: EntailmentRule,
    runner: Runner,
) -> dict[str, Any]:
    """Label each shard of `utterances` into `out/labels`, and return the counts."""
    ranges = [rule_ranges(shard_files(table)) if table else {} for table in (units, alignments, trees, scenarios)]
    shards = [
        LabelShard(
            file, out / "labels" / file.name, held, [overlapping(table, held) for table in ranges], entailment_rule
        )
        for file, held in rule_ranges(shard_files(utterances)).items()
    ]
    counts = run_shards(shards, out, runner)
    note = f"Labels: {counts['utterances']:,} utterances, {counts['conflicts']:,} with answers that conflict on a unit."
    return {"utterances": counts["utterances"], "conflicts": counts["conflicts"], "notes": [note]}


@dataclass
class LabelShard:
    """One worker's task: the shard `utterances` to the shard `labels`."""

    utterances: Path
    labels: Path
    held: RuleRange
    joined: list[list[Path]]
    """The shards of units, alignments, trees and scenarios that may hold these rule texts."""
    entailment_rule: EntailmentRule

    def run(self) -> dict[str, int]:
        unit_files, alignment_files, tree_files, scenario_files = self.joined
        stored_units = units_by_rule(read_range(unit_files, self.held))
        units = {identity: [unit[:2] for unit in rule_units] for identity, rule_units in stored_units.items()}
        alignments = alignments_by_rule(read_range(alignment_files, self.held, _ALIGNMENT_COLUMNS))
        types = {(t["rule_id"], t["split"], t["tree_id"]): t["logical_type"] for t in read_range(tree_files, self.held)}
        told = scenario_states(read_range(scenario_files, self.held, _SCENARIO_COLUMNS))
        table = open_shard(self.utterances).read(use_threads=False)
        rows, conflicts = [], 0
        for row in table.select(DIALOGUE_COLUMNS).to_pylist():
            identity = row["rule_id"]
            spans, aligned = units[identity], alignments[identity]
            by_scenario = told.get((identity, row["split"], row["scenario"]), ())
            label = label_utterance(dialogue_of(row), len(spans), aligned, self.entailment_rule, by_scenario)
            logical_type = types[identity, row["split"], row["tree_id"]]
            rows.append((spans, label.entailment, label.sources, *(label.span or (None, None)), logical_type))
            conflicts += label.has_conflict
        copied = table.drop_columns(["evidence", "replies", "simulated"]).columns
        columns = [*copied, *table_of(rows, schemas.LABEL_COLUMNS).columns, table["replies"], table["simulated"]]
        write_table(self.labels, pa.Table.from_arrays(columns, schema=schemas.LABELS))
        return {"utterances": len(rows), "conflicts": conflicts}
