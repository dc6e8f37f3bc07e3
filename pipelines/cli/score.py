"""`clausewise score`."""

import json
import sys
from pathlib import Path
from typing import Any

from model.metrics.sharc import score_sharc
from pipelines.formats.answers import GoldAnswer, mismatches, read_gold, read_predictions
from pipelines.formats.columns import parse_columns
from pipelines.formats.rows import Row

_FIGURES = ("micro_accuracy", "macro_accuracy", "opposite_verdicts", "bleu_1", "bleu_2", "bleu_3", "bleu_4")


def score(gold: Path, predictions: Path, as_json: bool, **reading: Any) -> None:
    """Print ShARC's figures for a prediction file. Warnings say what was respelled, missing or not understood."""
    right = gold_answers(gold, **reading)
    predicted = read_predictions(predictions, warn)
    for mismatch in mismatches(right, predicted):
        warn(mismatch)
    figures = score_sharc({key: row.answer for key, row in right.items()}, predicted)
    if as_json:
        print(json.dumps(figures))
        return
    for name in _FIGURES:
        print(f"{name:<17} {'undefined: gold lacks a class' if figures[name] is None else f'{figures[name]:6.2f}'}")


def gold_answers(
    path: Path, columns: str, input_format: str | None, skip_invalid: bool, rules: Path | None, **search: Any
) -> dict[str, GoldAnswer]:
    """The right answers in the data at `path`, read as the command's options say."""
    find_rule = None
    if rules:
        from pipelines.cli.choosing import open_rules  # Here, since most data needs no search.

        find_rule = open_rules(rules, **search).rule_text_for
    return read_gold(path, parse_columns(columns), input_format, _leave_out if skip_invalid else None, warn, find_rule)


def _leave_out(row: Row, reason: str) -> None:
    """Name a bad row that --skip-invalid passes over."""
    print(f"Left out: {row.source}, {reason}", file=sys.stderr)


def warn(message: str) -> None:
    """Print a warning, away from the figures."""
    print(f"Warning: {message}", file=sys.stderr)
