"""A split's predictions, made through the bundle, and their figures."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from clausewise.plugins import Plugin
from labeling.records import Utterance
from labeling.registry import user_labeler
from model.answers import Answer
from model.bundle import Reader
from model.examples import Example, weighted_accuracy
from model.metrics.sharc import score_sharc
from pipelines.engine.store.files import write_json
from pipelines.steps.evaluate.readers import answer_all, load_reader
from pipelines.steps.train.fingerprints import Part
from pipelines.tables.shards import read_rows


def evaluate(
    out: Path,
    bundle: Path,
    labels: list[Path],
    split: str,
    segmenter: Part | None,
    functions: Plugin | None,
    reader_plugin: Plugin,
    labeler: Plugin,
    device: str,
) -> dict[str, Any]:
    """Predict the `split` rows of `labels`, and write the predictions, explanations and metrics into `out`.

    Return the stage's facts. A split with no answers is predicted, but not scored.
    """
    examples = [Example.from_row(row) for row in read_rows(labels) if row["tuning"] or split != "tuning"]
    if not examples:
        raise ClausewiseError(f"The data has no {split} rows to predict.")
    reader = load_reader(bundle, device, segmenter, functions, reader_plugin, user_labeler(labeler))
    utterances = [example.utterance for example in examples]
    answers = answer_all(reader, utterances)
    predictions = {u.utterance_id: answer.text for u, answer in zip(utterances, answers, strict=True)}
    has_questions = reader.asks or any(answer.follow_up for answer in answers)
    oracle = _oracle_questions(reader, utterances, answers) if has_questions else {}
    for name, texts in (("predictions", predictions), ("oracle_predictions", oracle)):
        write_json(out / f"{name}.json", [{"utterance_id": key, "answer": text} for key, text in texts.items()])
    lines = [json.dumps(_explanation(u, answer)) + "\n" for u, answer in zip(utterances, answers, strict=True)]
    (out / "explanations.jsonl").write_text("".join(lines), encoding="utf-8")
    scored = [
        (example, answer) for example, answer in zip(examples, answers, strict=True) if example.utterance.decision
    ]
    if not scored:
        return {"notes": [f"The {split} split has no answers, so it was predicted but not scored."]}
    figures = _figures(scored, predictions, oracle, split)
    if not has_questions:
        figures |= dict.fromkeys(name for name in figures if "bleu" in name)
    elif not reader.asks and not oracle:
        figures |= dict.fromkeys(name for name in figures if "oracle" in name)
    write_json(out / "metrics.json", {split: figures})
    return {}


def _oracle_questions(reader: Reader, utterances: Sequence[Utterance], answers: Sequence[Answer]) -> dict[str, str]:
    """A question for each utterance whose gold decision is to inquire; none, if the reader leaves one out."""
    inquiries = [(u, answer) for u, answer in zip(utterances, answers, strict=True) if u.decision == "inquire"]
    unasked = [u for u, answer in inquiries if answer.follow_up is None]
    forced = iter(answer_all(reader, unasked, always_ask=True))
    questions = {u.utterance_id: answer.follow_up or next(forced).follow_up or "" for u, answer in inquiries}
    return questions if all(questions.values()) else {}


def _figures(
    scored: Sequence[tuple[Example, Answer]], predictions: dict[str, str], oracle: dict[str, str], split: str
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


def _explanation(utterance: Utterance, answer: Answer) -> dict[str, Any]:
    units = [{**unit._asdict(), "probability": round(unit.probability, 3)} for unit in answer.units]
    parts = {
        "units": units,
        "logic": answer.logic and answer.logic._asdict(),
        "probability": round(answer.probability, 3),
    }
    return {"utterance_id": utterance.utterance_id, "answer": answer.text, **answer._asdict(), **parts}
