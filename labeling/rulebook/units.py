"""Fits a rule text's units to the quotes of a rulebook."""

import itertools
from collections.abc import Sequence

from segmenter.cutting import units_from_offsets
from segmenter.units import Span, Unit


def units_at_quotes(text: str, units: Sequence[Unit], quotes: Sequence[Span]) -> list[Unit]:
    """Return the `units` changed so that no cut runs through a quote, and no two quotes share a unit."""
    spans = separate_spans(quotes)
    sentence_starts = {next(group).start for _, group in itertools.groupby(units, lambda unit: unit.sentence_index)}
    cuts = {u.start for u in units if u.start in sentence_starts or not any(a < u.start < b for a, b in spans)}
    for (_, end), (start, _) in itertools.pairwise(spans):
        if not any(end <= cut <= start for cut in cuts):
            cuts.add(text.find(" ", end, start) + 1 or start)
    return units_from_offsets(text, itertools.pairwise([*sorted(cuts), len(text)]))


def separate_spans(spans: Sequence[Span]) -> list[Span]:
    """Return the spans in order. Of those that overlap, only the shortest is kept."""
    kept: list[Span] = []
    for start, end in sorted(spans, key=lambda span: (span[1] - span[0], span)):
        if all(end <= other[0] or other[1] <= start for other in kept):
            kept.append((start, end))
    return sorted(kept)
