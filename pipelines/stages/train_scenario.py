"""Stage: the factored reader's scenario model, and its out-of-fold readings of train."""

import json
from pathlib import Path
from typing import Any

from clausewise.training import Job
from model.examples import Example
from model.factored.scenario import train_scenario
from model.factored.settings import ScenarioSettings
from pipelines.tables import read_rows


def build(out: Path, labels: list[Path], settings: dict[str, Any], **job: Any) -> dict[str, Any]:
    examples = [Example.from_row(row) for row in read_rows(labels)]
    trained, readings = train_scenario(examples, ScenarioSettings(**settings), Job(**job))
    trained.save(out / "scenario")
    (out / "scenario_readings.json").write_text(json.dumps(list(readings.items())), encoding="utf-8")
    return {}
