"""The official figures of CoQA and QuAC."""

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
    return re.sub(r"\b(a|an|the)\b", " ", text.lower().translate(_NO_PUNCTUATION)).split()


def word_f1(found: Sequence[str], wanted: Sequence[str]) -> float:
    shared = (Counter(found) & Counter(wanted)).total()
    return 2 * shared / (len(found) + len(wanted)) if shared else 0.0


def _leaving_one_out(scores: Sequence[float]) -> float:
    """People are scored against the other references, so a model is scored against as many."""
    if len(scores) == 1:
        return scores[0]
    return fmean(max(*scores[:left], *scores[left + 1 :], 0.0) for left in range(len(scores)))


def score_coqa(turns: Sequence[Answered]) -> dict[str, Any]:
    def percent(score: Callable[[list[str], list[str]], float]) -> float:
        each = [
            0.0
            if found is None
            else _leaving_one_out([score(answer_words(found), answer_words(r)) for r in references])
            for found, references in turns
        ]
        return round(100 * fmean(each), 1)

    f1 = percent(lambda found, wanted: word_f1(found, wanted) if found and wanted else found == wanted)
    return {"em": percent(lambda found, wanted: found == wanted), "f1": f1, "turns": len(turns)}


def _quac_f1(found: str, wanted: str) -> float:
    return float(found == wanted) if wanted == CANNOT_ANSWER else word_f1(answer_words(found), answer_words(wanted))


def _against_people(found: str | None, references: Sequence[str]) -> tuple[float, bool] | None:
    """A question's F1 and whether it equals people's; None if people disagree too much for it to count."""
    if found is None:
        return 0.0, False
    spans = [reference for reference in references if reference != CANNOT_ANSWER]
    kept = spans if 2 * len(spans) > len(references) else [CANNOT_ANSWER]
    others = [[*kept[:n], *kept[n + 1 :]] for n in range(len(kept))]
    human = fmean(max((_quac_f1(own, r) for r in rest), default=1.0) for own, rest in zip(kept, others, strict=True))
    f1 = _leaving_one_out([_quac_f1(found, reference) for reference in kept])
    return (f1, f1 >= human) if human >= _LEAST_HUMAN_F1 else None


def score_quac(dialogues: Sequence[Sequence[Answered]]) -> dict[str, Any]:
    marks = [[mark for turn in turns if (mark := _against_people(*turn))] for turns in dialogues]
    questions = [mark for own in marks for mark in own]
    shares: dict[str, list[float]] = {
        "f1": [f1 for f1, _ in questions],
        "heq_q": [passed for _, passed in questions],
        "heq_d": [all(passed for _, passed in own) for own in marks],
    }
    return {name: round(100 * fmean(values), 2) if values else None for name, values in shares.items()}
