"""Compares two sets of labels by character span, since unit numbers change with the segmenter."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from labeling.alignment.records import Alignment, Correction
from labeling.quality.gold import MEASURES, Marks, label_quality, mark_rule
from labeling.quality.intervals import paired_interval
from labeling.rule import Rule
from segmenter.units import Span


class UtteranceLabel(NamedTuple):
    """One utterance's label, in offsets, so that it compares across segmenters."""

    rule_id: str
    states: tuple[tuple[int, int, str | None], ...]
    """The start, end and state of each unit that is not neutral."""
    span: Span | None


class Labelling(NamedTuple):
    """One run's labels: rules and alignments by rule id, and labels by utterance id."""

    rules: Mapping[str, Rule]
    alignments: Mapping[str, Mapping[str, Alignment]]
    labels: Mapping[str, UtteranceLabel]
    conflicts: int

    def cuts(self, rule_id: str) -> list[Span]:
        """The (start, end) of each unit of a rule text."""
        return [unit[:2] for unit in self.rules[rule_id].units]

    def place(self, rule_id: str, question: str) -> tuple[Span | None, Span | None, bool | None, str | None]:
        """A question's span, its main unit's span, its polarity and its relation."""
        alignment = self.alignments[rule_id][question]
        return (
            alignment.span,
            None if alignment.unit_index is None else self.cuts(rule_id)[alignment.unit_index],
            alignment.negated,
            alignment.known_relation,
        )


class Changes(NamedTuple):
    """What differs, among the rule texts, questions and utterances that both sides have."""

    rules: list[str]
    questions: list[tuple[str, str]]
    labels: list[str]


def compare(old: Labelling, new: Labelling) -> Changes:
    """List the rule texts cut differently, the questions placed differently and the utterances relabelled."""
    rules = sorted(old.rules.keys() & new.rules.keys())
    asked = [(i, q) for i in rules for q in sorted(old.alignments[i].keys() & new.alignments[i].keys())]
    return Changes(
        [identity for identity in rules if old.cuts(identity) != new.cuts(identity)],
        [pair for pair in asked if old.place(*pair) != new.place(*pair)],
        [key for key in sorted(old.labels.keys() & new.labels.keys()) if old.labels[key] != new.labels[key]],
    )


def judge(old: Labelling, new: Labelling, gold: Mapping[str, Mapping[str, Correction]]) -> dict[str, Any]:
    """Measure both runs against `gold`, and say which is better.

    Returns each run's quality (`old`, `new`), the 95% `intervals` of each measure's change, from a paired bootstrap
    over rule texts, and a `verdict`: `better`, `worse` or `unclear`.
    """
    shared = sorted(gold.keys() & old.rules.keys() & new.rules.keys())
    before, after = ([mark_rule(side.rules[i], side.alignments[i], gold[i]) for i in shared] for side in (old, new))
    intervals = {measure: _interval(before, after, measure) for measure in MEASURES}
    added_wrong = sum(sum(new["wrong_unit"]) - sum(old["wrong_unit"]) for old, new in zip(before, after, strict=True))
    verdict = _verdict(intervals, added_wrong)
    return {"old": label_quality(before), "new": label_quality(after), "intervals": intervals, "verdict": verdict}


def _verdict(intervals: Mapping[str, tuple[float, float] | None], added_wrong: float) -> str:
    """`better` if some measure surely improved and none surely got worse, where a wrong label costs more than none."""
    # 1 where a measure surely rose, -1 where it surely fell.
    sure = {name: (bounds[0] > 0) - (bounds[1] < 0) if bounds else 0 for name, bounds in intervals.items()}
    # Guessing raises right_unit and span_f1, and abstaining lowers them, so `net` speaks for both where it can.
    signs = {sure["net"] or sure["span_f1"], -sure["wrong_unit"], sure["whole"], sure["separated"]} - {0}
    if len(signs) != 1:
        return "unclear"
    (sign,) = signs
    if sign * added_wrong > 0 and sure["net"] != sign:
        return "unclear"
    return "better" if sign > 0 else "worse"


def _interval(before: Sequence[Marks], after: Sequence[Marks], measure: str) -> tuple[float, float] | None:
    pairs = [(old[measure], new[measure]) for old, new in zip(before, after, strict=True) if new[measure]]
    return paired_interval([sum(new) - sum(old) for old, new in pairs], [len(new) for _, new in pairs])
