"""Stage: DISCERN's span extractor."""

from pathlib import Path
from typing import Any

from clausewise.training import Job
from model.examples import Example
from model.questions.span import train_span
from model.settings import SpanSettings
from pipelines.tables import read_rows


def build(out: Path, labels: list[Path], settings: dict[str, Any], **job: Any) -> dict[str, Any]:
    examples = [Example.from_row(row) for row in read_rows(labels)]
    trained, scores = train_span(examples, SpanSettings(**settings), Job(**job))
    trained.save(out / "span")
    return {"tuning_by_epoch": scores}
