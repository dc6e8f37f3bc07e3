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


def ranked_spans(
    rule: Rule, candidates: Sequence[ScoredSpan], history: Sequence[AlignedTurn], next_units: Mapping[int, float] | None
) -> list[Span]:
    """Return the best of the extractor's `candidates` in each unit, best first.

    Those that `history` has answered are passed over, unless all are. `next_units` gives, by unit index, the reader's
    probability that the unit is the one to ask about.
    """
    answered = [turn.alignment.span for turn in history if turn.alignment.span]
    with_words = [c for c in candidates if any(not word.is_punctuation for word in rule.words_in(c.span))] or candidates
    still_open = [c for c in with_words if not any(agree(c.span, span) for span in answered)] or with_words
    units = {candidate.span: main_unit(rule, candidate.span) for candidate in still_open}

    def score(candidate: ScoredSpan) -> float:
        unit = units[candidate.span]
        chance = 1.0 if next_units is None else 0.0 if unit is None else next_units.get(unit, 0)
        return candidate.log_probability + _UNIT_WEIGHT * math.log(1e-3 + chance)

    best: dict[int | None, Span] = {}
    for candidate in sorted(still_open, key=score, reverse=True):
        best.setdefault(units[candidate.span], candidate.span)
    return list(best.values())
