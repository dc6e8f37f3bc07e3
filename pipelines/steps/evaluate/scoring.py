"""Any reader's answers to a split, as predictions, explanations and figures."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from labeling.records import Utterance
from model.answers import Answer
from model.certainty import rounded
from model.examples import Example, weighted_accuracy
from model.metrics.sharc import score_sharc
from pipelines.engine.store.files import write_json
from pipelines.tables.records import labelled_rows

NO_ANSWER = Answer("inquire", 0.0, [])
"""An absent prediction, and what a chat model's unreadable reply gives. It scores as a question."""


def split_examples(files: list[Path], split: str) -> list[Example]:
    """The `split` rows of `files`, which are shards of `labels/` or of `utterances/`."""
    examples = [Example.from_row(row) for row in labelled_rows(files) if row["tuning"] or split != "tuning"]
    if not examples:
        raise ClausewiseError(f"The data has no {split} rows to predict.")
    return examples


def write_scored(
    out: Path,
    split: str,
    examples: Sequence[Example],
    answers: Sequence[Answer],
    oracle: Mapping[str, str] | None = None,
    as_given: Mapping[str, str] | None = None,
    more_metrics: Mapping[str, Any] | None = None,
) -> list[str]:
    """Write the answers and their figures into `out`, and return any notes. A split with no gold is not scored.

    `oracle` has a question for each gold inquiry, if the reader can be made to ask. `as_given` are the texts of answers
    that were made elsewhere, by utterance id, and are scored as they stand.
    """
    pairs = list(zip(examples, answers, strict=True))
    predictions = {e.utterance.utterance_id: answer.text for e, answer in pairs} if as_given is None else as_given
    for name, texts in (("predictions", predictions), ("oracle_predictions", oracle or {})):
        write_json(out / f"{name}.json", [{"utterance_id": key, "answer": text} for key, text in texts.items()])
    lines = [json.dumps(_explanation(e.utterance, answer, as_given is None)) + "\n" for e, answer in pairs]
    (out / "explanations.jsonl").write_text("".join(lines), encoding="utf-8")
    if not (scored := [(example, answer) for example, answer in pairs if example.utterance.decision]):
        return [f"The {split} split has no answers, so it was predicted but not scored."]
    figures = _figures(scored, predictions, oracle or {}, split)
    if oracle is None:
        unmeasured = "oracle" if any(answer.follow_up for answer in answers) else "bleu"
        figures |= dict.fromkeys(name for name in figures if unmeasured in name)
    write_json(out / "metrics.json", {split: figures, **(more_metrics or {})})
    return []


def _figures(
    scored: Sequence[tuple[Example, Answer]], predictions: Mapping[str, str], oracle: Mapping[str, str], split: str
) -> dict[str, Any]:
    utterances = [example.utterance for example, _ in scored]
    gold = {u.utterance_id: u.follow_up or str(u.decision) for u in utterances}
    oracle_figures = score_sharc({key: gold[key] for key in oracle}, oracle)
    state_matches = [
        unit.state == state
        for example, answer in scored
        if list(example.units) == [unit[:2] for unit in answer.units]
        for unit, state in zip(answer.units, example.entailment, strict=True)
        if state
    ]
    figures = score_sharc(gold, predictions)
    del figures["bleu_2"], figures["bleu_3"]
    figures["entailment_accuracy"] = round(100 * sum(state_matches) / len(state_matches), 2) if state_matches else None
    if split == "tuning":
        weighted = weighted_accuracy([example for example, _ in scored], [answer.decision for _, answer in scored])
        figures["weighted_accuracy"] = round(weighted, 2)
    return {**figures, "oracle_bleu_1": oracle_figures["bleu_1"], "oracle_bleu_4": oracle_figures["bleu_4"]}


def _explanation(utterance: Utterance, answer: Answer, has_probability: bool) -> dict[str, Any]:
    fields = answer.to_dict()
    if dataclasses.replace(answer, unread=()) == NO_ANSWER:
        fields |= {"decision": None, "text": None}
    fields["probability"] = rounded(answer.probability, 3) if has_probability else None
    for part in (*fields["units"], *fields["reasons"]):
        part["probability"] = rounded(part["probability"], 3)
    return {"utterance_id": utterance.utterance_id, "answer": fields.pop("text"), **fields}
