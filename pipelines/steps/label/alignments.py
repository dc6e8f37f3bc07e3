"""Each question's span and units in `alignments/`, and each tree's logic in `trees/`."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from clausewise.plugins import Plugin
from labeling.alignment import Alignment
from labeling.dialogues import Dialogues
from labeling.rule import Rule
from labeling.words import Rarity
from pipelines.engine.beam import run_shards
from pipelines.engine.cluster import Runner
from pipelines.engine.store.files import write_json
from pipelines.steps.label.labelers import load_labeler
from pipelines.tables import schemas
from pipelines.tables.records import DIALOGUE_COLUMNS, dialogue_of, load_corrections, units_by_rule
from pipelines.tables.shards import (
    RuleRange,
    overlapping,
    read_range,
    read_rows,
    rule_ranges,
    shard_files,
    table_of,
    write_table,
)

_NO_SPAN = (None, None)


def align_questions(
    out: Path,
    utterances: Path,
    rules: Path,
    units: Path,
    labeler: str,
    functions: Plugin | None,
    corrections: Path | None,
    runner: Runner,
) -> dict[str, Any]:
    train_texts = (row["rule_text"] for row in read_rows(shard_files(rules)) if row["in_train"])
    rarity = Rarity.fit(train_texts) if labeler == "combined" else Rarity()
    write_json(out / "labeler.json", {"name": labeler, "rarity": asdict(rarity)})
    ranges = rule_ranges(shard_files(utterances))
    shards = [
        AlignShard(file, units / file.name, overlapping(ranges, held), held, functions, corrections, out)
        for file, held in rule_ranges(shard_files(rules)).items()
    ]
    counts = run_shards(shards, out, runner)
    if not counts["questions"]:
        write_table(out / "alignments" / "part-00000.parquet", table_of([], schemas.ALIGNMENTS))
    facts = {name: counts[name] for name in ("questions", "abstained", "negated", "corrected")}
    return {**facts, "notes": [f"Alignments: {', '.join(f'{count:,} {name}' for name, count in facts.items())}."]}


@dataclass
class AlignShard:
    rules: Path
    units: Path
    utterances: list[Path]
    held: RuleRange
    functions: Plugin | None
    corrections: Path | None
    out: Path

    def run(self) -> dict[str, int]:
        labeler = load_labeler(self.out / "labeler.json", self.functions)
        units, corrections = units_by_rule(read_rows([self.units])), load_corrections(self.corrections)
        dialogues: dict[str, Dialogues] = defaultdict(Dialogues)
        for row in read_range(self.utterances, self.held, DIALOGUE_COLUMNS):
            dialogues[row["rule_id"]].add(dialogue_of(row))
        alignments: list[Alignment] = []
        rows: list[tuple[Any, ...]] = []
        trees = defaultdict(list)
        for row in read_rows([self.rules]):
            identity, asked = row["rule_id"], dialogues[row["rule_id"]]
            found = asked.align(Rule(row["rule_text"], units[identity]), labeler, corrections.get(identity, {}))
            alignments += found.values()
            rows += [(identity, *_columns(alignment), asked.touched[q]) for q, alignment in found.items()]
            for (split, tree_id), logic in asked.logic(found).items():
                trees[split].append((identity, split, tree_id, *logic))
        if rows:
            write_table(self.out / "alignments" / self.rules.name, table_of(rows, schemas.ALIGNMENTS))
        for split, logic_rows in trees.items():
            write_table(
                self.out / "trees" / self.rules.name.replace("part", split), table_of(logic_rows, schemas.TREES)
            )
        return {
            "questions": len(rows),
            "abstained": sum(alignment.span is None for alignment in alignments),
            "negated": sum(bool(alignment.negated) for alignment in alignments),
            "corrected": sum(alignment.corrected for alignment in alignments),
        }


def _columns(found: Alignment) -> tuple[Any, ...]:
    votes = [(vote.function, *(vote.span or _NO_SPAN)) for vote in found.votes]
    place = (found.unit_index, found.unit_indices if found.span else None, *(found.span or _NO_SPAN))
    return found.question, *place, found.negated, found.distance, found.confidence, found.corrected, votes
