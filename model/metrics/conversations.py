"""The official figures of CoQA and QuAC."""

import functools
import operator
import re
import string
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

CANNOT_ANSWER = "CANNOTANSWER"
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_LEAST_HUMAN_F1 = 0.4

Answered = tuple[str | None, Sequence[str]]
"""A turn's prediction, or None if it is missing, and its references."""


def answer_words(text: str) -> list[str]:
    """The words that both scorers compare: in lower case, without punctuation or articles."""
    return re.sub(r"\b(a|an|the)\b", " ", text.lower().translate(_NO_PUNCTUATION)).split()


def word_f1(predicted: Sequence[str], reference: Sequence[str]) -> float:
    """The F1 of two bags of words, from 0 to 1."""
    shared = (Counter(predicted) & Counter(reference)).total()
    return 2 * shared / (len(predicted) + len(reference)) if shared else 0.0


def _mean(scores: Sequence[float]) -> float:
    """Added from left to right, as the official scorers do. Another rounding would break HEQ's ties another way."""
    return functools.reduce(operator.add, scores) / len(scores)


def _leaving_one_out(scores: Sequence[float]) -> float:
    """People are scored against the other references, so a model is scored against as many."""
    if len(scores) == 1:
        return scores[0]
    return _mean([max(*scores[:left], *scores[left + 1 :], 0.0) for left in range(len(scores))])


def score_coqa(turns: Sequence[Answered]) -> dict[str, Any]:
    """CoQA's exact match `em` and `f1`, in percent, and the number of `turns`."""

    def percent(score: Callable[[list[str], list[str]], float]) -> float:
        turn_scores = [
            0.0
            if prediction is None
            else _leaving_one_out([score(answer_words(prediction), answer_words(text)) for text in references])
            for prediction, references in turns
        ]
        return round(100 * fmean(turn_scores), 1)

    return {"em": percent(operator.eq), "f1": percent(_coqa_f1), "turns": len(turns)}


def _coqa_f1(predicted: list[str], reference: list[str]) -> float:
    return word_f1(predicted, reference) if predicted and reference else float(predicted == reference)


def _quac_f1(prediction: str, reference: str) -> float:
    if reference == CANNOT_ANSWER:
        return float(prediction == reference)
    predicted_words, reference_words = answer_words(prediction), answer_words(reference)
    shared = (Counter(predicted_words) & Counter(reference_words)).total()
    if not shared:
        return 0.0
    # `word_f1` can differ from the official scorer's form in the last bit, which decides a tie with people's F1.
    precision, recall = shared / len(predicted_words), shared / len(reference_words)
    return 2 * precision * recall / (precision + recall)


def _human_f1(references: Sequence[str]) -> float:
    """The mean of each reference's best F1 against the others."""
    best_f1s = [
        max((_quac_f1(reference, other) for other in [*references[:n], *references[n + 1 :]]), default=1.0)
        for n, reference in enumerate(references)
    ]
    return _mean(best_f1s)


def _against_people(prediction: str | None, references: Sequence[str]) -> tuple[float, bool] | None:
    """A question's F1 and whether it reaches people's; None if people disagree too much for it to count."""
    if prediction is None:
        return 0.0, False
    spans = [reference for reference in references if reference != CANNOT_ANSWER]
    majority = spans if 2 * len(spans) > len(references) else [CANNOT_ANSWER]
    human_f1 = _human_f1(majority)
    f1 = _leaving_one_out([_quac_f1(prediction, reference) for reference in majority])
    return (f1, f1 >= human_f1) if human_f1 >= _LEAST_HUMAN_F1 else None


def score_quac(dialogues: Sequence[Sequence[Answered]]) -> dict[str, Any]:
    """QuAC's `f1`, and the questions (`heq_q`) and whole dialogues (`heq_d`) that reach people's F1, in percent."""
    by_dialogue = [[result for turn in turns if (result := _against_people(*turn))] for turns in dialogues]
    by_question = [result for results in by_dialogue for result in results]
    shares: dict[str, list[float]] = {
        "f1": [f1 for f1, _ in by_question],
        "heq_q": [passed for _, passed in by_question],
        "heq_d": [all(passed for _, passed in results) for results in by_dialogue],
    }
    return {name: round(100 * fmean(values), 2) if values else None for name, values in shares.items()}
