"""Chooses the span that a follow-up question is about."""

import math
from collections.abc import Mapping, Sequence

from labeling.alignment import main_unit
from labeling.rule import Rule
from labeling.voting import agree
from model.history import AlignedTurn
from model.questions.span import ScoredSpan
from segmenter.units import Span

_UNIT_WEIGHT = 2.0
"""How much the decision model's choice of unit counts, beside the extractor's score."""


def choose_span(
    rule: Rule, candidates: Sequence[ScoredSpan], history: Sequence[AlignedTurn], next_units: Mapping[int, float] | None
) -> Span:
    """Return the best of the extractor's `candidates` that `history` has not answered, or the best of all if none is.

    `next_units` gives, by unit index, the reader's probability that the unit is the one to ask about.
    """
    answered = [turn.alignment.span for turn in history if turn.alignment.span]
    with_words = [c for c in candidates if any(not word.is_punctuation for word in rule.words_in(c.span))] or candidates
    still_open = [c for c in with_words if not any(agree(c.span, span) for span in answered)] or with_words
    if next_units is None:
        return still_open[0].span

    def score(candidate: ScoredSpan) -> float:
        unit = main_unit(rule, candidate.span)
        return candidate.log_probability + _UNIT_WEIGHT * math.log(
            1e-3 + (0 if unit is None else next_units.get(unit, 0))
        )

    return max(still_open, key=score).span
