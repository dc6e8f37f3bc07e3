"""Whether two quantities, or two texts, mention the same value, and what one's range says of the other's."""

from labeling.quantities.converting import in_unit_of
from labeling.quantities.finding import find_quantities
from labeling.quantities.quantity import NO_YEAR, Quantity, Range
from segmenter.english.words import words_of

_SAME_THINGS = [{"child", "kid"}, {"staff", "employe", "worker", "person"}]  # As stems.
_HALF_A_YEAR = 183


def same_value(first: Quantity, second: Quantity) -> bool:
    """Whether two quantities mention one value, whatever their comparisons: "under six months" and "half a year"."""
    pair = _in_one_unit(first, second)
    return pair is not None and not set(pair[0].values).isdisjoint(pair[1].values)


def shares_value(first_text: str, second_text: str) -> bool:
    """Whether some quantity of one text has the `same_value` as one of the other."""
    return any(same_value(a, b) for a in find_quantities(first_text) for b in find_quantities(second_text))


def are_comparable(first: Quantity, second: Quantity) -> bool:
    """Whether two quantities convert to one unit and period, and count one thing."""
    return _in_one_unit(first, second) is not None and _are_of_one_thing(first, second)


def implies(known: Quantity, asked: Quantity) -> bool | None:
    """Return True if `known` makes `asked` true, False if it excludes it, and None if it leaves it open.

    "£850" implies "under £1,000", and excludes "over £900". Quantities of different things leave each other open. So
    does more of a bare age, duration or count: "Have you lived here for 3 years?" may mean at least three.
    """
    pair = _in_one_unit(known, asked)
    if pair is None or not _are_of_one_thing(known, asked):
        return None
    # With no year, December may come before January or after it.
    if NO_YEAR in (known.unit, asked.unit) and abs(pair[0].values[0] - pair[1].values[0]) > _HALF_A_YEAR:
        return None
    possible, wanted = _allowed(pair[0]), pair[1].range
    if all(wanted.contains(part) for part in possible):
        return not asked.negated
    may_be_minimum = wanted.low == wanted.high and asked.dimension in ("age", "duration", "number")
    if any((Range(low=wanted.low) if may_be_minimum else wanted).overlaps(part) for part in possible):
        return None
    return asked.negated


def text_implies(known_text: str, asked_text: str) -> bool | None:
    """`implies` for two texts, such as the reply "it's £850" and the question "Is it under £1,000?".

    It is None unless every quantity of `asked_text` is settled, and all that bear on them agree. Only the quantities
    are read, so it cannot tell your age from your partner's.
    """
    known_quantities = find_quantities(known_text)
    verdicts: set[bool | None] = set()
    for asked in find_quantities(asked_text):
        comparable = [known for known in known_quantities if are_comparable(known, asked)]
        alike = [known for known in comparable if known.dimension == asked.dimension] or comparable
        verdicts |= {implies(known, asked) for known in alike} or {None}
    return verdicts.pop() if len(verdicts) == 1 else None


def is_opposite(first: Quantity, second: Quantity) -> bool:
    """Whether two comparisons take opposite sides of one limit: "under 16" and "16 or over", or "over 16".

    Limits one apart count too, as in "17 or under" and "18 or over". It reads the ranges alone, and not `negated`.
    """
    pair = _in_one_unit(first, second)
    if pair is None or pair[0].range.direction * pair[1].range.direction != -1:
        return False
    upper, lower = sorted((quantity.range for quantity in pair), key=lambda extent: extent.direction)
    return same_value(first, second) or 0 <= lower.low - upper.high <= 1


def _in_one_unit(first: Quantity, second: Quantity) -> tuple[Quantity, Quantity] | None:
    if converted := in_unit_of(first, second):
        return converted, second
    converted = in_unit_of(second, first)
    return (first, converted) if converted else None


def _allowed(quantity: Quantity) -> list[Range]:
    return quantity.range.complement() if quantity.negated else [quantity.range]


def _are_of_one_thing(first: Quantity, second: Quantity) -> bool:
    """Not "2 children" and "3 bedrooms", nor "I'm 40" and "for 5 years"."""
    if {first.dimension, second.dimension} == {"age", "duration"}:
        return same_value(first, second)
    if not (first.dimension == second.dimension == "number" and first.unit and second.unit):
        return True
    stems = {words_of(quantity.unit)[0].stem for quantity in (first, second)}
    return len(stems) == 1 or any(stems <= things for things in _SAME_THINGS)
