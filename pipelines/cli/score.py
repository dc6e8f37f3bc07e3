"""`clausewise score`."""

import json
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from clausewise.errors import ClausewiseError, shorten
from model.metrics.bleu import tokenize
from model.metrics.sharc import score_sharc
from pipelines.formats.columns import parse_columns
from pipelines.formats.files import data_sources
from pipelines.formats.json_rows import json_rows
from pipelines.formats.limits import LINE_CHARACTERS
from pipelines.formats.registry import BUILT_IN, find_data_files
from pipelines.formats.rows import Row, required_text, text_field
from pipelines.formats.sharc import decision_in, is_table_row
from pipelines.formats.sources import open_sources
from pipelines.formats.utterances import Reject, read_utterances

_FIGURES = ("micro_accuracy", "macro_accuracy", "opposite_verdicts", "bleu_1", "bleu_2", "bleu_3", "bleu_4")


def score(
    gold: Path, predictions: Path, columns: str, input_format: str | None, skip_invalid: bool, as_json: bool
) -> None:
    """Print ShARC's figures for a prediction file. Warnings say what was respelled, missing or not understood."""
    gold_answers = read_gold(gold, parse_columns(columns), input_format, skip_invalid)
    predicted = read_predictions(predictions)
    if missing := len(gold_answers.keys() - predicted.keys()):
        _warn(f"{missing:,} of {len(gold_answers):,} utterances have no prediction; each counts as a question.")
    if extra := [utterance_id for utterance_id in predicted if utterance_id not in gold_answers]:
        _warn(f"{len(extra):,} of {len(predicted):,} predictions have no gold answer, such as {shorten(extra[0])}.")
    figures = score_sharc(gold_answers, predicted)
    if as_json:
        print(json.dumps(figures))
        return
    for name in _FIGURES:
        print(f"{name:<17} {'undefined: gold lacks a class' if figures[name] is None else f'{figures[name]:6.2f}'}")


def read_gold(
    path: Path, columns: Mapping[str, str], input_format: str | None = None, skip_invalid: bool = False
) -> dict[str, str]:
    """The gold answers by utterance id, from a file in the official form or any data that ingestion reads."""
    reject = _leave_out if skip_invalid else None
    if not columns and not input_format and _is_official(path):
        answers = _in_official_spelling(_written_answers(path, is_gold=True, reject=reject), path)
    else:
        utterances, notes = read_utterances(path, columns, input_format, reject)
        answers = {u.utterance_id: u.follow_up or u.decision for u in utterances if u.decision}
        for note in notes:
            _warn(f"{path}: {note}")
    if not answers:
        raise ClausewiseError(f"{path} has no answers to score against.")
    return answers


def read_predictions(path: Path) -> dict[str, str]:
    """The predicted answers by utterance id, from JSON records with `utterance_id` and `answer`."""
    return _in_official_spelling(_written_answers(path, is_gold=False), path)


def _is_official(gold: Path) -> bool:
    """Whether it is JSON with ids. Anything else is read as ingestion reads it, and so gets the same ids."""
    if not gold.is_file():
        return False
    if any(input_format != BUILT_IN["json"] for _, input_format in data_sources(find_data_files(gold), {})):
        return False
    records = (row.fields for row in _json_rows(gold) if not row.problem)
    return all(fields.get("utterance_id") is not None and not is_table_row(fields) for fields in records)


def _json_rows(path: Path) -> Iterator[Row]:
    for source in open_sources([path], BUILT_IN["json"].suffixes):
        yield from json_rows(source)


def _written_answers(path: Path, is_gold: bool, reject: Reject | None = None) -> dict[str, str]:
    answers: dict[str, str] = {}
    for row in _json_rows(path):
        try:
            if row.problem:
                raise ClausewiseError(row.problem)
            utterance_id = required_text(row.fields, "utterance_id").strip()
            if utterance_id in answers:
                raise ClausewiseError(f"the id {shorten(utterance_id)} is repeated. Keep one answer for each.")
            read = required_text if is_gold or "answer" not in row.fields else text_field
            answers[utterance_id] = read(row.fields, "answer", LINE_CHARACTERS)
        except ClausewiseError as error:
            if reject is None:
                raise row.error(error) from None
            reject(row, f"{row.position}: {error}")
    return answers


def _in_official_spelling(answers: dict[str, str], path: Path) -> dict[str, str]:
    """The answers, with `true` or "Yes." as Yes. What the official scorer reads rightly stays as it is written."""
    respelled: dict[str, str] = {}
    odd: list[str] = []
    for utterance_id, answer in answers.items():
        decision = decision_in(answer)
        # "More" is the official scorer's word for an inquiry whose question is not given.
        if decision == "inquire" or tokenize(answer) in (decision, "more"):
            continue
        if decision:
            respelled[utterance_id] = decision
        else:
            odd.append(utterance_id)
    for ids, fate in (
        (list(respelled), "were read as Yes, No or Irrelevant. The official scorer would count them as questions"),
        (odd, "were not understood. They count as questions, as in the official scorer"),
    ):
        if ids:
            example = f"such as {shorten(answers[ids[0]], 40)} for {shorten(ids[0])}"
            _warn(f"{path}: {len(ids):,} of {len(answers):,} answers, {example}, {fate}.")
    return answers | respelled


def _leave_out(row: Row, reason: str) -> None:
    print(f"Left out: {row.source}, {reason}", file=sys.stderr)


def _warn(message: str) -> None:
    print(f"Warning: {message}", file=sys.stderr)
