"""Stage: the factored reader's logic model and combiner."""

import json
from pathlib import Path
from typing import Any

from labeling.records import DECISIONS
from labeling.trees import TreeLogic
from model.answers import likeliest
from model.examples import Example, weighted_accuracy
from model.factored.combiner_settings import CombinerSettings
from model.factored.training import CombinerTrainer, train_combiner
from model.history import HistoryAligner
from pipelines.labelers import load_labeler
from pipelines.plugins import Plugin
from pipelines.tables import read_rows


def build(out: Path, labels: list[Path], **inputs: Any) -> dict[str, Any]:
    combiner, tuning = train_combiner([Example.from_row(row) for row in read_rows(labels)], load_trainer(**inputs))
    combiner.save(out / "combiner")
    if not tuning:
        return {}
    decided = [likeliest(DECISIONS, p)[0] for p in combiner.decide([labeled.state for labeled in tuning])]
    return {"tuning": weighted_accuracy([labeled.example for labeled in tuning], decided)}


def load_trainer(
    trees: list[Path], readings: Path, labeler: Path, functions: Plugin | None, settings: dict[str, Any], seed: int
) -> CombinerTrainer:
    logic = {
        (row["rule_id"], row["tree_id"]): TreeLogic._make(row[name] for name in TreeLogic._fields)
        for row in read_rows(trees)
    }
    read = {(scenario, unit): states for (scenario, unit), states in json.loads(readings.read_bytes())}
    return CombinerTrainer(
        HistoryAligner(load_labeler(labeler, functions)), logic, read, CombinerSettings(**settings), seed
    )
