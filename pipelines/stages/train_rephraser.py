"""Stage: DISCERN's rephraser."""

from pathlib import Path
from typing import Any

from clausewise.training import Job
from model.examples import Example
from model.questions.rephraser import train_rephraser
from model.settings import RephraserSettings
from pipelines.tables import read_rows


def build(out: Path, labels: list[Path], settings: dict[str, Any], **job: Any) -> dict[str, Any]:
    examples = [Example.from_row(row) for row in read_rows(labels)]
    trained, scores = train_rephraser(examples, RephraserSettings(**settings), Job(**job))
    trained.save(out / "rephraser")
    return {"tuning_by_epoch": scores}
