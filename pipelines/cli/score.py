"""`clausewise score`."""

import json
import sys
from pathlib import Path

from clausewise.errors import ClausewiseError, shorten
from model.metrics.sharc import score_sharc
from pipelines.formats.columns import parse_columns
from pipelines.formats.discovery import JSON_SUFFIXES, SHEET_SUFFIXES, suffix_of
from pipelines.formats.json_rows import json_rows
from pipelines.formats.limits import LINE_CHARACTERS
from pipelines.formats.rows import FieldNames, required_text, text_field
from pipelines.formats.sources import open_sources
from pipelines.formats.utterances import read_utterances

_FIGURES = ("micro_accuracy", "macro_accuracy", "bleu_1", "bleu_2", "bleu_3", "bleu_4")


def score(gold: Path, predictions: Path, columns: str, as_json: bool) -> None:
    names = parse_columns(columns)
    if names or not _is_official(gold):
        wanted = {u.utterance_id: u.follow_up or u.decision for u in read_utterances([gold], names) if u.decision}
    else:
        wanted = _answers(gold, is_gold=True)
    if not wanted:
        raise ClausewiseError(f"{gold} has no answers to score against.")
    got = _answers(predictions, is_gold=False)
    if missing := len(wanted.keys() - got.keys()):
        print(
            f"Warning: {missing:,} of {len(wanted):,} utterances have no prediction; each counts as a question.",
            file=sys.stderr,
        )
    figures = score_sharc(wanted, got)
    if as_json:
        print(json.dumps(figures))
        return
    for name in _FIGURES:
        print(f"{name:<15} {'undefined: gold lacks a class' if figures[name] is None else f'{figures[name]:6.2f}'}")


def _is_official(gold: Path) -> bool:
    """Whether it is JSON with ids. Anything else is read as ingestion reads it, and so gets the same ids."""
    if suffix_of(gold.name) in SHEET_SUFFIXES:
        return False
    rows = (row for source in open_sources([gold], JSON_SUFFIXES) for row in json_rows(source, FieldNames()))
    return all("utterance_id" in row.fields for row in rows)


def _answers(path: Path, is_gold: bool) -> dict[str, str]:
    """Answers exactly as written, since the official scorer repairs nothing."""
    answers: dict[str, str] = {}
    for source in open_sources([path], JSON_SUFFIXES):
        for row in json_rows(source, FieldNames()):
            try:
                if row.problem:
                    raise ClausewiseError(row.problem)
                identity = required_text(row.fields, "utterance_id").strip()
                if identity in answers:
                    raise ClausewiseError(f"the id {shorten(identity)} is repeated. Keep one answer for each.")
                read = required_text if is_gold or "answer" not in row.fields else text_field
                answers[identity] = read(row.fields, "answer", LINE_CHARACTERS)
            except ClausewiseError as error:
                raise row.error(error) from None
    return answers
