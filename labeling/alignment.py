"""Where in a rule text a follow-up question's condition is stated."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from labeling.rule import Rule
from segmenter.units import Span


class Vote(NamedTuple):
    """What one labeling function said. Its span is None if it abstained."""

    function: str
    span: Span | None


class Alignment(NamedTuple):
    question: str
    span: Span | None = None
    """None if the rule text states no such condition."""
    unit_index: int | None = None
    unit_indices: Sequence[int] = ()
    negated: bool | None = None
    """Whether Yes to the question makes the unit, as written, false."""
    distance: int | None = None
    confidence: float | None = None
    corrected: bool = False
    votes: Sequence[Vote] = ()


class Correction(NamedTuple):
    """A person's own alignment. Any of its spans is right, the first is best, and none means no condition."""

    spans: Sequence[Span]
    negated: bool | None = None


def words_by_unit(rule: Rule, span: Span) -> dict[int, int]:
    """How many of a span's words lie in each unit that it overlaps."""
    return {i: len(re.findall(r"\w+", rule.text[slice(*rule.shared(span, i))])) for i in rule.units_in(span)}


def main_unit(rule: Rule, span: Span) -> int | None:
    """The first of the units that hold most of a span's words."""
    counts = words_by_unit(rule, span)
    return max(counts, key=counts.__getitem__, default=None)
