"""Labeling functions that look for the question's numbers and dates."""

from labeling.alignment.functions.case import Case
from labeling.alignment.relations.limits import can_compare
from labeling.quantities import Quantity, find_quantities, implies, is_opposite, same_value
from segmenter.english.lexicon import MONTHS
from segmenter.units import Span

_MONTHS = frozenset(MONTHS) - {"may"}


def numbers(case: Case) -> Span | None:
    """The match that has all of the question's numbers and months. It abstains unless exactly one has.

    If none has, it votes for the `lone_limit`.
    """
    asked_numbers = {word.stem for word in case.words if word.stem[0].isdigit() or word.form in _MONTHS}
    if not asked_numbers:
        return None
    places = [span for _, span in case.windows if asked_numbers <= {word.stem for word in case.rule.words_in(span)}]
    return places[0] if len(places) == 1 else None if places else lone_limit(case)


def lone_limit(case: Case) -> Span | None:
    """The rule text's only limit of the kind that the question has: "62 or older", for "Are you over 75?"."""
    limits = {
        limit.phrase
        for asked in find_quantities(case.question)
        for limit in find_quantities(case.rule.text)
        if limit.range.low < limit.range.high and asked.dimension == limit.dimension and can_compare(asked, limit)
    }
    has_words = any(word.form.isalpha() for word in case.words)
    return limits.pop() if len(limits) == 1 and has_words else None


def has_same_limit(asked: Quantity, stated: Quantity) -> bool:
    """Whether two quantities draw one line: "at least sixteen" and "under 16", or "15 or younger" and "under 16"."""
    covers_the_same = bool(implies(asked, stated) and implies(stated, asked))
    return same_value(asked, stated) or is_opposite(asked, stated) or covers_the_same


def units_with_values(case: Case) -> list[int]:
    """The indices of the units that have one of the question's numbers, amounts, ages or dates, in any wording."""
    asked = find_quantities(case.question)
    return [
        index
        for index, unit in enumerate(case.rule.units if asked else ())
        if any(has_same_limit(a, b) for a in asked for b in find_quantities(case.rule.text[unit.start : unit.end]))
    ]
