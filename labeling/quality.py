"""Measures units and alignments against gold spans."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence

from labeling.alignment import Alignment, Correction, main_unit
from labeling.rule import Rule
from segmenter.units import Span

MEASURES = ("right_unit", "span_f1", "whole", "separated")

Marks = dict[str, list[float]]
"""For each measure, a mark from 0 to 1 for each question, or for `separated`, each pair of conditions."""


def word_starts(text: str, span: Sequence[int]) -> set[int]:
    """The start offset of each word that a span touches."""
    return {word.start() for word in re.finditer(r"\w+", text) if word.start() < span[1] and word.end() > span[0]}


def span_f1(text: str, span: Span | None, gold_spans: Sequence[Span]) -> float:
    """Word-level F1 against the best of the gold spans."""
    predicted_words = word_starts(text, span) if span else set()
    gold_words = [word_starts(text, gold) for gold in gold_spans]
    return max(2 * len(predicted_words & gold) / (len(predicted_words) + len(gold) or 1) for gold in gold_words)


def mark_rule(rule: Rule, alignments: Mapping[str, Alignment], gold: Mapping[str, Correction]) -> Marks:
    """Mark one rule text's units and alignments against the gold ones, by question.

    `right_unit`: the question went to a gold span's unit. `span_f1`: see that function. `whole`: one unit holds four
    fifths of the condition's words. `separated`: two conditions on one line lie in different units.

    A question that was not aligned scores zero on the first two. Gold rows without a span are skipped.
    """
    marks: Marks = {measure: [] for measure in MEASURES}
    unit_of_condition: dict[Span, int | None] = {}
    for question, (spans, _) in gold.items():
        if not spans:
            continue
        alignment = alignments.get(question, Alignment(question))
        units = [main_unit(rule, span) for span in spans]
        condition_words = word_starts(rule.text, spans[0])
        unit_words = set() if units[0] is None else word_starts(rule.text, rule.units[units[0]][:2])
        marks["right_unit"].append(alignment.span is not None and alignment.unit_index in units)
        marks["span_f1"].append(span_f1(rule.text, alignment.span, spans))
        marks["whole"].append(len(condition_words & unit_words) >= 0.8 * len(condition_words))
        unit_of_condition[spans[0]] = units[0]
    for first, second in itertools.combinations(sorted(unit_of_condition), 2):
        if first[1] <= second[0] and "\n" not in rule.text[first[1] : second[0]]:
            marks["separated"].append(unit_of_condition[first] != unit_of_condition[second])
    return marks


def label_quality(rules: Iterable[Marks]) -> dict[str, float | None]:
    """Each measure in percent, or None where there was nothing to mark."""
    marked = list(rules)
    pooled = {measure: [mark for marks in marked for mark in marks[measure]] for measure in MEASURES}
    return {measure: round(100 * sum(marks) / len(marks), 1) if marks else None for measure, marks in pooled.items()}
