"""`evaluation.html`."""

from pathlib import Path
from typing import Any

from pipelines.engine.store.files import read_json
from pipelines.report.evaluation_sections import evaluation_sections
from pipelines.report.page import write_page
from pipelines.report.predictions import listing, read_predictions


def write_evaluation_report(
    out: Path, labels: list[Path], split: str, explanations: Path, metrics: Path | None, is_sample: bool
) -> dict[str, Any]:
    """Write evaluation.html into `out`. With no `metrics` it lists every prediction, and else the wrong ones."""
    predictions = read_predictions(labels, explanations)
    listed = [prediction for prediction in predictions if prediction.is_wrong] if metrics else predictions
    write_page(
        out / "evaluation.html",
        "evaluation.html",
        ["predictions.js"],
        split=split,
        is_sample=is_sample,
        utterances=len(predictions),
        metrics=read_json(metrics)[split] if metrics else None,
        sections=evaluation_sections(predictions, split, is_scored=metrics is not None),
        listable=len(listed),
        data=listing(listed),
    )
    return {}
