"""Ties the questions of a dialogue's history to a rule's conditions."""

import functools
from collections.abc import Callable, Sequence

from labeling.alignment.labelers.base import Labeler
from labeling.quotes import loosely
from labeling.rule import Rule
from labeling.rulebook.polarity import is_denied_by_frame
from labeling.rulebook.rules import BookRule
from labeling.rulebook.units import separate_spans
from segmenter.cutting import units_from_offsets
from segmenter.units import Span

Tie = tuple[str, bool]
"""A condition's id, and whether Yes to the question makes it false."""


class TurnMatcher:
    """A condition's own question needs no model. Any other goes to `labeler()`, with the quotes as its units."""

    def __init__(self, labeler: Callable[[], Labeler]) -> None:
        self._labeler = labeler
        self._rule = functools.lru_cache(1_000)(_cut_at_quotes)
        self.ties = functools.lru_cache(10_000)(self._ties)

    def _ties(self, rule: BookRule, question: str) -> Sequence[Tie]:
        """The conditions that an answer to `question` settles."""
        asked = loosely(question).rstrip("?")
        if own := [(c.id, c.negated) for c in rule.conditions if loosely(c.question).rstrip("?") == asked]:
            return own
        text = self._rule(rule)
        alignment = self._labeler().align(text, [question])[question]
        if alignment.span is None or alignment.unit_index is None:
            return []
        unit = text.units[alignment.unit_index]
        condition = max(rule.conditions, key=lambda c: _overlap(rule.span_of(c), alignment.span or unit[:2]))
        start, end = rule.span_of(condition)
        if not _overlap((start, end), unit[:2]) or (start, end) not in _separate_spans(rule):
            return []
        # The labeller counts a "must not:" above the quote as part of it. In a rulebook, the logic says that.
        return [(condition.id, bool(alignment.negated) != is_denied_by_frame(text, (start, end)))]


def _overlap(first: Span, second: Span) -> int:
    return max(0, min(first[1], second[1]) - max(first[0], second[0]))


def _separate_spans(rule: BookRule) -> list[Span]:
    return separate_spans([rule.span_of(condition) for condition in rule.conditions])


def _cut_at_quotes(rule: BookRule) -> Rule:
    return Rule(rule.rule_text, units_from_offsets(rule.rule_text, _separate_spans(rule)))
