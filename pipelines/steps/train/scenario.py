"""The factored reader's scenario model, and its out-of-fold readings of train."""

import json
from pathlib import Path
from typing import Any

from clausewise.training import Job
from model.factored.scenario import train_scenario
from model.factored.settings import ScenarioSettings
from pipelines.steps.train.examples import read_examples


def write_scenario_model(out: Path, labels: list[Path], settings: ScenarioSettings, job: Job) -> dict[str, Any]:
    trained, readings = train_scenario(read_examples(labels), settings, job)
    trained.save(out / "scenario")
    (out / "scenario_readings.json").write_text(json.dumps(list(readings.items())), encoding="utf-8")
    return {}
