"""The factored reader's scenario model, and its out-of-fold scores for train."""

import json
from pathlib import Path
from typing import Any

from clausewise.settings import Job
from model.readers.factored.scenario import train_scenario
from model.readers.factored.settings import ScenarioSettings
from pipelines.steps.train.examples import read_examples


def write_scenario_model(out: Path, labels: list[Path], settings: ScenarioSettings, job: Job) -> dict[str, Any]:
    """Train on the files `labels`, and write scenario/ and scenario_readings.json into `out`. Return no facts."""
    trained, pair_scores = train_scenario(read_examples(labels), settings, job)
    trained.save(out / "scenario")
    (out / "scenario_readings.json").write_text(json.dumps(list(pair_scores.items())), encoding="utf-8")
    return {}
