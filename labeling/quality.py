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
    return {word.start() for word in re.finditer(r"\w+", text) if word.start() < span[1] and word.end() > span[0]}


def span_f1(text: str, span: Span | None, wanted: Sequence[Span]) -> float:
    """Word-level F1 against the best of the gold spans."""
    got = word_starts(text, span) if span else set()
    golds = [word_starts(text, gold) for gold in wanted]
    return max(2 * len(got & gold) / (len(got) + len(gold) or 1) for gold in golds)


def mark_rule(rule: Rule, alignments: Mapping[str, Alignment], gold: Mapping[str, Correction]) -> Marks:
    """One rule text's marks. A question that was not aligned scores zero; gold rows without a span are skipped."""
    marks: Marks = {measure: [] for measure in MEASURES}
    homes: dict[Span, int | None] = {}
    for question, (spans, _) in gold.items():
        if not spans:
            continue
        found = alignments.get(question, Alignment(question))
        units = [main_unit(rule, span) for span in spans]
        condition = word_starts(rule.text, spans[0])
        home = set() if units[0] is None else word_starts(rule.text, rule.units[units[0]][:2])
        marks["right_unit"].append(found.span is not None and found.unit_index in units)
        marks["span_f1"].append(span_f1(rule.text, found.span, spans))
        marks["whole"].append(len(condition & home) >= 0.8 * len(condition))
        homes[spans[0]] = units[0]
    for first, second in itertools.combinations(sorted(homes), 2):
        if first[1] <= second[0] and "\n" not in rule.text[first[1] : second[0]]:
            marks["separated"].append(homes[first] != homes[second])
    return marks


def label_quality(rules: Iterable[Marks]) -> dict[str, float | None]:
    """Each measure in percent, or None where there was nothing to mark."""
    marked = list(rules)
    pooled = {measure: [mark for marks in marked for mark in marks[measure]] for measure in MEASURES}
    return {measure: round(100 * sum(marks) / len(marks), 1) if marks else None for measure, marks in pooled.items()}
