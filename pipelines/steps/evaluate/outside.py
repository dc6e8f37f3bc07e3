"""Answers that need no training: those of a file, and a chat model's."""

from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError, shorten
from model.answers import Answer
from model.bundle import ChatReader
from model.metrics.sharc import decision_of
from model.readers.chat.asking import ChatModel
from model.readers.chat.reader import UNREADABLE_FATE
from model.readers.chat.settings import ChatSettings
from pipelines.formats.answers import mismatches, read_predictions
from pipelines.steps.evaluate.scoring import NO_ANSWER, split_examples, write_scored


def score_file(out: Path, file: Path, utterances: list[Path], split: str) -> dict[str, Any]:
    """Score the answers in `file` on the `split` rows of `utterances`, just as `clausewise score` would."""
    warnings: list[str] = []
    examples, predicted = split_examples(utterances, split), read_predictions(file, warnings.append)
    ids = dict.fromkeys(example.utterance.utterance_id for example in examples)
    if ids.keys().isdisjoint(predicted):
        raise ClausewiseError(
            f"No id in {file} is that of a {split} utterance, such as {shorten(next(iter(ids)))}. "
            "Check --data and --split."
        )
    warnings += mismatches(ids, predicted)
    texts = {key: predicted[key] for key in ids if key in predicted}
    answers = [_answer(texts.get(key, "")) for key in ids]
    notes = write_scored(out, split, examples, answers, as_given=texts)
    return {"notes": [*(f"Warning: {warning}" for warning in warnings), *notes]}


def _answer(text: str) -> Answer:
    if not text.strip():
        return NO_ANSWER
    decision = decision_of(text)
    return Answer(decision, 1.0, [], follow_up=text if decision == "inquire" else None)


def score_chat(
    out: Path, settings: ChatSettings | None, reply_cache: Path, utterances: list[Path], split: str
) -> dict[str, Any]:
    """Ask the chat model about the `split` rows of `utterances`, and score its answers."""
    assert settings, "the stage runs only for --reader chat"
    examples, model = split_examples(utterances, split), ChatModel(settings, reply_cache)
    reader = ChatReader(model, "none")  # Ingestion has read the replies.
    answers = reader.answer_many([example.utterance for example in examples])
    texts = {example.utterance.utterance_id: answer.text for example, answer in zip(examples, answers, strict=True)}
    notes = write_scored(out, split, examples, answers, as_given=texts, more_metrics={"chat": model.figures()})
    return {"chat": model.figures(), "notes": [*model.notes(UNREADABLE_FATE), *notes]}
