"""Compares two sets of labels by character span, since unit numbers change with the segmenter."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from labeling.alignment import Alignment, Correction
from labeling.quality import MEASURES, Marks, label_quality, mark_rule
from labeling.rule import Rule
from segmenter.units import Span

_RESAMPLES = 2_000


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

    def place(self, rule_id: str, question: str) -> tuple[Span | None, Span | None, bool | None]:
        """A question's span, its main unit's span, and its polarity."""
        alignment = self.alignments[rule_id][question]
        return (
            alignment.span,
            None if alignment.unit_index is None else self.cuts(rule_id)[alignment.unit_index],
            alignment.negated,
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
    over rule texts, and a `verdict`. That is `better` if some interval lies wholly above zero and none wholly below,
    `worse` in the opposite case, and otherwise `unclear`.
    """
    shared = sorted(gold.keys() & old.rules.keys() & new.rules.keys())
    before, after = ([mark_rule(side.rules[i], side.alignments[i], gold[i]) for i in shared] for side in (old, new))
    intervals = {measure: _interval(before, after, measure) for measure in MEASURES}
    rose = any(interval[0] > 0 for interval in intervals.values() if interval)
    fell = any(interval[1] < 0 for interval in intervals.values() if interval)
    verdict = "unclear" if rose == fell else "better" if rose else "worse"
    return {"old": label_quality(before), "new": label_quality(after), "intervals": intervals, "verdict": verdict}


def _interval(before: Sequence[Marks], after: Sequence[Marks], measure: str) -> tuple[float, float] | None:
    pairs = [(old[measure], new[measure]) for old, new in zip(before, after, strict=True) if new[measure]]
    if len(pairs) < 2:
        return None
    gains, counts = np.array([(sum(new) - sum(old), len(new)) for old, new in pairs]).T
    draws = np.random.default_rng(0).integers(len(pairs), size=(_RESAMPLES, len(pairs)))
    low, high = np.percentile(100 * gains[draws].sum(axis=1) / counts[draws].sum(axis=1), [2.5, 97.5])
    return round(float(low), 2), round(float(high), 2)
