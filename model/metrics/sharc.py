"""ShARC's official figures."""

from collections.abc import Mapping
from typing import Any

from labeling.records import DECISIONS
from model.metrics.bleu import bleu, tokenize

_NOT_QUESTIONS = ("yes", "no", "irrelevant", "more")


def score_sharc(gold: Mapping[str, str], predictions: Mapping[str, str]) -> dict[str, Any]:
    """Accuracies and BLEU in percent, from answers by utterance id. A missing prediction counts as a question.

    `confusion` has a row for each gold class, in the order of `DECISIONS`. Where gold lacks a class, its accuracy
    and the macro accuracy are None. `opposite_verdicts` is the share of all rows that got Yes for No, or No for Yes.
    """
    pairs = [
        (tokenize(answer), tokenize(predictions.get(utterance_id, "missing"))) for utterance_id, answer in gold.items()
    ]
    confusion = [[0] * len(DECISIONS) for _ in DECISIONS]
    for gold_text, predicted_text in pairs:
        confusion[_class_of(gold_text)][_class_of(predicted_text)] += 1
    recalls = [row[index] / sum(row) if sum(row) else None for index, row in enumerate(confusion)]
    known_recalls = [recall for recall in recalls if recall is not None]
    questions = [pair for pair in pairs if pair[0] not in _NOT_QUESTIONS and pair[1] not in _NOT_QUESTIONS]
    gold_questions, predicted_questions = (
        [gold_text for gold_text, _ in questions],
        [predicted_text for _, predicted_text in questions],
    )
    return {
        "micro_accuracy": _percent(
            sum(row[index] for index, row in enumerate(confusion)) / len(pairs) if pairs else None
        ),
        "macro_accuracy": _percent(
            sum(known_recalls) / len(known_recalls) if len(known_recalls) == len(DECISIONS) else None
        ),
        "opposite_verdicts": _percent((confusion[0][1] + confusion[1][0]) / len(pairs) if pairs else None),
        "class_accuracy": {name: _percent(recall) for name, recall in zip(DECISIONS, recalls, strict=True)},
        "confusion": confusion,
        **{f"bleu_{order}": bleu(gold_questions, predicted_questions, order) for order in (1, 2, 3, 4)},
    }


def decision_of(answer: str) -> str:
    """Return which of `DECISIONS` the official scorer takes an answer for. Whatever is no verdict is a question."""
    return DECISIONS[_class_of(tokenize(answer))]


def _class_of(tokenized: str) -> int:
    return DECISIONS.index(tokenized if tokenized in ("yes", "no", "irrelevant") else "inquire")


def _percent(share: float | None) -> float | None:
    return None if share is None else round(100 * share, 2)
