"""Stage: DISCERN's decision model."""

from pathlib import Path
from typing import Any

from clausewise.training import Job
from model.discern.decision import train_decision
from model.examples import Example
from model.settings import DecisionSettings
from pipelines.tables import read_rows


def build(out: Path, labels: list[Path], settings: dict[str, Any], **job: Any) -> dict[str, Any]:
    examples = [Example.from_row(row) for row in read_rows(labels)]
    trained, scores = train_decision(examples, DecisionSettings(**settings), Job(**job))
    trained.save(out / "decision")
    return {"tuning_by_epoch": scores}
