"""Stage: `evaluation.html`."""

from pathlib import Path
from typing import Any

from pipelines.report.page import write_page
from pipelines.store.files import read_json


def build(out: Path, labels: list[Path], split: str, explanations: Path, metrics: Path | None) -> dict[str, Any]:
    write_page(out / "evaluation.html", title="Evaluation", figures=metrics and read_json(metrics)[split])
    return {}
