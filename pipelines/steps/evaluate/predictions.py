"""A split's predictions, made through the bundle."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from labeling.records import Utterance
from model.answers import Answer
from model.bundle import Reader
from pipelines.steps.evaluate.readers import answer_all
from pipelines.steps.evaluate.scoring import split_examples, write_scored


def evaluate(out: Path, reader: Reader, labels: list[Path], split: str) -> dict[str, Any]:
    """Predict the `split` rows of `labels`, and write the predictions, explanations and metrics into `out`."""
    examples = split_examples(labels, split)
    utterances = [example.utterance for example in examples]
    answers = answer_all(reader, utterances)
    has_questions = reader.asks or any(answer.follow_up for answer in answers)
    oracle = _oracle_questions(reader, utterances, answers) if has_questions else {}
    return {"notes": write_scored(out, split, examples, answers, oracle if oracle or reader.asks else None)}


def _oracle_questions(reader: Reader, utterances: Sequence[Utterance], answers: Sequence[Answer]) -> dict[str, str]:
    """A question for each utterance whose gold decision is to inquire; none, if the reader leaves one out."""
    inquiries = [(u, answer) for u, answer in zip(utterances, answers, strict=True) if u.decision == "inquire"]
    unasked = [u for u, answer in inquiries if answer.follow_up is None]
    forced = iter(answer_all(reader, unasked, always_ask=True))
    questions = {u.utterance_id: answer.follow_up or next(forced).follow_up or "" for u, answer in inquiries}
    return questions if all(questions.values()) else {}
