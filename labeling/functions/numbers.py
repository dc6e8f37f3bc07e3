"""Labeling functions that look for the question's numbers and dates."""

from labeling.functions.case import Case
from segmenter.units import Span

_MONTHS = "januari februari march april june juli august septemb octob novemb decemb"  # As stems.


def numbers(case: Case) -> Span | None:
    """The match that has all of the question's numbers and months. It abstains unless exactly one has."""
    asked_numbers = {word.stem for word in case.words if word.stem[0].isdigit() or word.stem in _MONTHS.split()}
    places = [span for _, span in case.windows if asked_numbers <= {word.stem for word in case.rule.words_in(span)}]
    return places[0] if asked_numbers and len(places) == 1 else None
