"""Files of answers by utterance id: predictions in ShARC's official form, and gold."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from clausewise.errors import ClausewiseError, shorten
from model.metrics.bleu import tokenize
from pipelines.formats.files import data_sources
from pipelines.formats.json_rows import json_rows
from pipelines.formats.limits import LINE_CHARACTERS
from pipelines.formats.registry import BUILT_IN, find_data_files
from pipelines.formats.rows import Row, required_text, text_field
from pipelines.formats.rule_search import FindRule
from pipelines.formats.sharc import decision_in, is_table_row
from pipelines.formats.sources import open_sources
from pipelines.formats.utterances import Reject, read_utterances

Warn = Callable[[str], None]
_TEXTS = ("rule_text", "question")


class GoldAnswer(NamedTuple):
    """An utterance's right answer. The texts are empty if the file has only ids and answers."""

    answer: str
    rule_text: str = ""
    question: str = ""


def read_gold(
    path: Path,
    columns: Mapping[str, str],
    input_format: str | None,
    reject: Reject | None,
    warn: Warn,
    find_rule: FindRule | None = None,
) -> dict[str, GoldAnswer]:
    """The gold answers by utterance id, from a file in the official form or any data that ingestion reads."""
    if not columns and not input_format and _is_official(path):
        answers = _in_official_spelling(_written_answers(path, is_gold=True, reject=reject), path, warn)
        texts = {
            str(row.fields.get("utterance_id")).strip(): [str(row.fields.get(name) or "") for name in _TEXTS]
            for row in _json_rows(path)
        }
        gold = {key: GoldAnswer(answer, *texts.get(key, ())) for key, answer in answers.items()}
    else:
        utterances, notes = read_utterances(path, columns, input_format, reject, find_rule)
        gold = {
            u.utterance_id: GoldAnswer(u.follow_up or u.decision, u.rule_text, u.question)
            for u in utterances
            if u.decision
        }
        for note in notes:
            warn(f"{path}: {note}")
    if not gold:
        raise ClausewiseError(f"{path} has no answers to score against.")
    return gold


def read_predictions(path: Path, warn: Warn) -> dict[str, str]:
    """The predicted answers by utterance id, from JSON records with `utterance_id` and `answer`."""
    return _in_official_spelling(_written_answers(path, is_gold=False), path, warn)


def mismatches(gold: Mapping[str, object], predicted: Mapping[str, str]) -> Iterator[str]:
    """A sentence on the utterances that have no prediction, and one on the predictions that have no utterance."""
    if missing := len(gold.keys() - predicted.keys()):
        yield f"{missing:,} of {len(gold):,} utterances have no prediction; each counts as a question."
    if extra := [utterance_id for utterance_id in predicted if utterance_id not in gold]:
        yield f"{len(extra):,} of {len(predicted):,} predictions have no gold answer, such as {shorten(extra[0])}."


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


def _in_official_spelling(answers: dict[str, str], path: Path, warn: Warn) -> dict[str, str]:
    """The answers, with `true` or "Yes." as Yes. What the official scorer reads rightly stays as it is written."""
    respelled: dict[str, str] = {}
    odd: list[str] = []
    for utterance_id, answer in answers.items():
        decision = decision_in(answer)
        # "More" is the official scorer's word for an inquiry whose question is not given, and "Inquire" is ours.
        if decision == "inquire" or tokenize(answer) in (decision, "more", "inquire"):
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
            warn(f"{path}: {len(ids):,} of {len(answers):,} answers, {example}, {fate}.")
    return answers | respelled
