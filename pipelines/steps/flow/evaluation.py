"""A FlowDelta bundle's predictions for a split, and their figures."""

from pathlib import Path
from typing import Any

from model.flow.bundle import FlowReader
from model.flow.datasets.table import DATASETS
from model.flow.rows import predict_rows
from pipelines.engine.store.files import write_json
from pipelines.tables.shards import read_rows


def evaluate_flow(
    out: Path, bundle: Path, table: list[Path], dataset: str, split: str, history: str, device: str
) -> dict[str, Any]:
    """Write the predictions and transcripts and, if the split has gold answers, `metrics.json`. Returns notes."""
    rows = list(read_rows(table))
    predicted = predict_rows(DATASETS[dataset], FlowReader.load(bundle, device=device), rows, history)
    predictions, transcripts, metrics = DATASETS[dataset].evaluate(rows, predicted)
    (out / "predictions.json").write_text(predictions, encoding="utf-8")
    write_json(out / "transcripts.json", transcripts)
    if all(figure is None for figure in metrics.values()):
        return {"notes": [f"The {split} split has no answers, so it was predicted but not scored."]}
    write_json(out / "metrics.json", {split: metrics})
    return {"history": history, "notes": [f"History: {history}."]}
