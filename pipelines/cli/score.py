"""`clausewise score`."""

import json
import sys
from pathlib import Path

from model.metrics.sharc import score_sharc
from pipelines.formats.answers import mismatches, read_gold, read_predictions
from pipelines.formats.columns import parse_columns
from pipelines.formats.rows import Row

_FIGURES = ("micro_accuracy", "macro_accuracy", "opposite_verdicts", "bleu_1", "bleu_2", "bleu_3", "bleu_4")


def score(
    gold: Path, predictions: Path, columns: str, input_format: str | None, skip_invalid: bool, as_json: bool
) -> None:
    """Print ShARC's figures for a prediction file. Warnings say what was respelled, missing or not understood."""
    right = read_gold(gold, parse_columns(columns), input_format, leave_out if skip_invalid else None, warn)
    predicted = read_predictions(predictions, warn)
    for mismatch in mismatches(right, predicted):
        warn(mismatch)
    figures = score_sharc({key: row.answer for key, row in right.items()}, predicted)
    if as_json:
        print(json.dumps(figures))
        return
    for name in _FIGURES:
        print(f"{name:<17} {'undefined: gold lacks a class' if figures[name] is None else f'{figures[name]:6.2f}'}")


def leave_out(row: Row, reason: str) -> None:
    """Name a bad row that --skip-invalid passes over."""
    print(f"Left out: {row.source}, {reason}", file=sys.stderr)


def warn(message: str) -> None:
    """Print a warning, away from the figures."""
    print(f"Warning: {message}", file=sys.stderr)
