"""Says why a test holds or fails: its values, and where they came from."""

import math
from collections.abc import Mapping
from fractions import Fraction

from labeling.quantities import Range
from labeling.rulebook.facts.fact import TODAY, Fact, Table, Values, shown_date, shown_number
from labeling.rulebook.facts.terms import Operation, Term, Test, facts_in, value_of
from labeling.rulebook.facts.wording import period_words

_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_OF_NUMBERS = {"<": "under", "<=": "at most", ">": "over", ">=": "at least", "==": "equal to", "!=": "not"}
_OF_DATES = {**_OF_NUMBERS, "<": "before", "<=": "on or before", ">": "after", ">=": "on or after"}


def explained(test: Test, holds: bool, values: Values, origins: Mapping[str, str]) -> str:
    """Return "income 54,000 a year, from “$4,500 a month”, is over 50,000". `origins` has each "from …", by name."""

    def described(fact: Fact) -> str:
        if fact.name not in values:
            return f"{fact.name}, whatever it is"
        return f"{fact.name} {_extent(fact, values[fact.name])}, {origins[fact.name]}"

    term = test.term
    left, right = term.operands if isinstance(term, Operation) and term.operator in _OPPOSITES else (None, None)
    if isinstance(left, Fact) and not left.choices and isinstance(term, Operation) and right is not None:
        relation = (_OF_DATES if left.type == "date" else _OF_NUMBERS)[
            term.operator if holds else _OPPOSITES[term.operator]
        ]
        others = [fact for fact in facts_in(right) if fact != TODAY]
        if (limit := value_of(right, values)) is not None and left != TODAY:
            basis = f" ({right.name} for " if isinstance(right, Table) else " (with "
            basis = f"{basis}{'; '.join(map(described, others))})" * bool(others)
            return f"{described(left)}, is {relation} {left.shown(limit)}{basis}"
    facts = [*map(described, test.facts), *_calculated(term, values)]
    is_plain = test.facts and all(fact.choices for fact in test.facts)
    return ": ".join(filter(None, ["; ".join(facts), "" if is_plain else f"{test.text} is {str(holds).lower()}"]))


def _extent(fact: Fact, extent: Range) -> str:
    low, high, includes_low, includes_high = extent
    names = _OF_DATES if fact.type == "date" else _OF_NUMBERS
    if low == high:
        shown = fact.shown(low)
    elif math.isinf(high) or high == fact.bounds.high:
        shown = f"{names['>=' if includes_low else '>']} {fact.shown(max(low, -1e15))}"
    elif math.isinf(low) or low == fact.bounds.low:
        shown = f"{names['<=' if includes_high else '<']} {fact.shown(high)}"
    else:
        shown = f"{fact.shown(low)} to {fact.shown(high)}"
    return " ".join(
        filter(None, [shown, fact.unit * (fact.type == "number" and fact.unit != fact.name), period_words(fact)])
    )


def _calculated(term: Term, values: Values) -> list[str]:
    """The tables' numbers, and today's date."""
    if isinstance(term, Operation):
        return list(dict.fromkeys(shown for operand in term.operands for shown in _calculated(operand, values)))
    value: Fraction | None = value_of(term, values) if isinstance(term, Table) or term == TODAY else None
    if value is None or isinstance(term, Fraction):
        return []
    return [f"{term.name} {(shown_date if term == TODAY else shown_number)(value)}"]
