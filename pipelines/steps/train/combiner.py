"""The factored reader's logic model and combiner."""

import json
from pathlib import Path
from typing import Any

from clausewise.plugins import Plugin
from labeling.records import DECISIONS
from labeling.trees import TreeLogic
from model.answers import likeliest
from model.examples import weighted_accuracy
from model.factored.combiner_settings import CombinerSettings
from model.factored.training import CombinerTrainer, train_combiner
from model.history import HistoryAligner
from pipelines.steps.label.labelers import load_labeler
from pipelines.steps.train.examples import read_examples
from pipelines.tables.shards import read_rows


def write_combiner(out: Path, labels: list[Path], trainer: CombinerTrainer) -> dict[str, Any]:
    """Train the combiner on the files `labels`, into `out`/combiner. Return its accuracy on the tuning rows."""
    combiner, tuning = train_combiner(read_examples(labels), trainer)
    combiner.save(out / "combiner")
    if not tuning:
        return {}
    decisions = [likeliest(DECISIONS, row)[0] for row in combiner.decide([labeled.state for labeled in tuning])]
    return {"tuning": weighted_accuracy([labeled.example for labeled in tuning], decisions)}


def load_trainer(
    trees: list[Path],
    readings: Path,
    labeler: Path,
    functions: Plugin | None,
    settings: CombinerSettings,
    seed: int,
    labeler_code: Plugin | None = None,
) -> CombinerTrainer:
    """Return a trainer from the files of `trees/`, `scenario_readings.json` and `labeler.json`."""
    logic = {
        (row["rule_id"], row["tree_id"]): TreeLogic._make(row[name] for name in TreeLogic._fields)
        for row in read_rows(trees)
    }
    pair_scores = {(scenario, unit): states for (scenario, unit), states in json.loads(readings.read_bytes())}
    aligner = HistoryAligner(load_labeler(labeler, functions, labeler_code))
    return CombinerTrainer(aligner, logic, pair_scores, settings, seed)
