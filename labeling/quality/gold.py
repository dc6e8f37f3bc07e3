"""Measures units and alignments against gold spans."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence

from labeling.alignment.records import Alignment, Correction, main_unit
from labeling.rule import Rule
from segmenter.units import Span

MEASURES = ("right_unit", "wrong_unit", "net", "span_f1", "whole", "separated")
WRONG_LABEL_COST = 2
"""How many right labels a wrong one undoes. An abstention undoes none."""
_CONFIDENCE_LEVELS = (0.0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)

Marks = dict[str, list[float]]
"""For each measure, a mark of at most 1 for each question, or for `separated`, each pair of conditions."""


def word_starts(text: str, span: Sequence[int]) -> set[int]:
    """The start offset of each word that a span touches."""
    return {word.start() for word in re.finditer(r"\w+", text) if word.start() < span[1] and word.end() > span[0]}


def span_f1(text: str, span: Span | None, gold_spans: Sequence[Span]) -> float:
    """Word-level F1 against the best of the gold spans."""
    predicted_words = word_starts(text, span) if span else set()
    gold_words = [word_starts(text, gold) for gold in gold_spans]
    return max(2 * len(predicted_words & gold) / (len(predicted_words) + len(gold) or 1) for gold in gold_words)


def is_right(rule: Rule, alignment: Alignment, gold: Correction) -> bool | None:
    """Whether a question went to the unit of one of its gold spans; None if the labeller abstained."""
    return None if alignment.span is None else alignment.unit_index in [main_unit(rule, span) for span in gold.spans]


def accuracy_by_confidence(outcomes: Sequence[tuple[float | None, bool | None]]) -> list[dict[str, float | None]]:
    """What abstaining below each confidence would give, from each gold question's confidence and `is_right`.

    `coverage` is the percentage of the questions that keep a label, and `accuracy` that of those labels that are right.
    """
    levels: list[dict[str, float | None]] = []
    for least in _CONFIDENCE_LEVELS:
        kept = [right for confidence, right in outcomes if right is not None and (confidence or 0.0) >= least]
        coverage = round(100 * len(kept) / len(outcomes), 1)
        levels.append({"min_confidence": least, "labels": len(kept), "coverage": coverage, "accuracy": _percent(kept)})
    return levels


def mark_rule(rule: Rule, alignments: Mapping[str, Alignment], gold: Mapping[str, Correction]) -> Marks:
    """Mark one rule text's units and alignments against the gold ones, by question.

    `right_unit`: the question went to a gold span's unit. `wrong_unit`: it went to another. `net`: 1 for a right
    unit, and minus `WRONG_LABEL_COST` for a wrong one. `span_f1`: see that function. `whole`: one unit holds four
    fifths of the condition's words. `separated`: two conditions on one line lie in different units.

    An abstention scores zero on the first four. A gold row without a span counts only in `wrong_unit` and `net`.
    """
    marks: Marks = {measure: [] for measure in MEASURES}
    unit_of_condition: dict[Span, int | None] = {}
    for question, wanted in gold.items():
        alignment = alignments.get(question, Alignment(question))
        right = is_right(rule, alignment, wanted)
        marks["wrong_unit"].append(right is False)
        marks["net"].append({True: 1, None: 0, False: -WRONG_LABEL_COST}[right])
        if not (spans := wanted.spans):
            continue
        unit = main_unit(rule, spans[0])
        condition_words = word_starts(rule.text, spans[0])
        unit_words = set() if unit is None else word_starts(rule.text, rule.units[unit][:2])
        marks["right_unit"].append(bool(right))
        marks["span_f1"].append(span_f1(rule.text, alignment.span, spans))
        marks["whole"].append(len(condition_words & unit_words) >= 0.8 * len(condition_words))
        unit_of_condition[spans[0]] = unit
    for first, second in itertools.combinations(sorted(unit_of_condition), 2):
        if first[1] <= second[0] and "\n" not in rule.text[first[1] : second[0]]:
            marks["separated"].append(unit_of_condition[first] != unit_of_condition[second])
    return marks


def label_quality(rules: Iterable[Marks]) -> dict[str, float | None]:
    """Each measure in percent, or None where there was nothing to mark."""
    marked = list(rules)
    pooled = {measure: [mark for marks in marked for mark in marks[measure]] for measure in MEASURES}
    return {measure: _percent(marks) for measure, marks in pooled.items()}


def _percent(marks: Sequence[float]) -> float | None:
    return round(100 * sum(marks) / len(marks), 1) if marks else None
