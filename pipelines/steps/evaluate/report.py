"""`evaluation.html`."""

from pathlib import Path
from typing import Any

from pipelines.engine.store.files import read_json
from pipelines.report.evaluation_sections import evaluation_sections
from pipelines.report.page import write_page
from pipelines.report.predictions import MISSING, listing, read_predictions


def write_evaluation_report(
    out: Path,
    labels: list[Path],
    utterances: list[Path],
    split: str,
    reader: str,
    explanations: Path,
    metrics: Path | None,
    is_sample: bool,
) -> dict[str, Any]:
    """Write evaluation.html into `out`. With no `metrics` it lists every prediction, and else the wrong and missing.

    `reader` says whose answers they are.
    """
    predictions = read_predictions(labels, utterances, explanations)
    listed = [p for p in predictions if p.is_wrong or p.decision == MISSING] if metrics else predictions
    has_reasons = any(p.explanation["reasons"] or p.explanation["depends_on"] for p in predictions)
    write_page(
        out / "evaluation.html",
        "evaluation.html",
        ["predictions.js"],
        split=split,
        is_sample=is_sample,
        reader=reader,
        utterances=len(predictions),
        missing=sum(prediction.decision == MISSING for prediction in predictions),
        metrics=read_json(metrics)[split] if metrics else None,
        sections=evaluation_sections(predictions, split, is_scored=metrics is not None),
        listable=len(listed),
        data=listing(listed) | {"has_reasons": has_reasons},
    )
    return {}
