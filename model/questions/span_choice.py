"""Chooses the span that a follow-up question is about."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from labeling.alignment.records import main_unit
from labeling.alignment.voting import agree
from labeling.rule import Rule
from model.questions.span import ScoredSpan
from segmenter.units import Span


class SpanChoice(NamedTuple):
    """How the extractor's candidates are weighed. The defaults are those of bundles from release 0.1."""

    unit_weight: float = 2.0
    """How much the reader's choice of unit counts, beside the extractor's score."""
    word_cost: float = 0.0
    """Taken off a span's log-probability for each word. The extractor tends to run on past the condition."""
    stays_in_unit: bool = False


TIGHT = SpanChoice(unit_weight=10.0, word_cost=0.1, stays_in_unit=True)


def ranked_spans(
    rule: Rule,
    candidates: Sequence[ScoredSpan],
    answered: Sequence[Span],
    next_units: Mapping[int, float] | None,
    choice: SpanChoice,
) -> list[Span]:
    """Return the best of the extractor's `candidates` in each unit, best first.

    Those that agree with an `answered` span are passed over, unless all are. `next_units` gives, by unit index, the
    reader's probability that the unit is the one to ask about.
    """
    with_words = [c for c in candidates if any(not word.is_punctuation for word in rule.words_in(c.span))] or candidates
    still_open = [c for c in with_words if not any(agree(c.span, span) for span in answered)] or with_words
    units = {candidate.span: main_unit(rule, candidate.span) for candidate in still_open}

    def score(candidate: ScoredSpan) -> float:
        unit = units[candidate.span]
        chance = 1.0 if next_units is None else 0.0 if unit is None else next_units.get(unit, 0)
        words = len(rule.text[slice(*candidate.span)].split())
        return candidate.log_probability + choice.unit_weight * math.log(1e-3 + chance) - choice.word_cost * words

    best: dict[int | None, Span] = {}
    for candidate in sorted(still_open, key=score, reverse=True):
        best.setdefault(units[candidate.span], candidate.span)
    return [
        span if unit is None or not choice.stays_in_unit else rule.shared(span, unit) for unit, span in best.items()
    ]
