"""What may be wrong with a test that can be read. A reader still answers from it."""

import itertools
import math
from collections.abc import Iterator
from datetime import date
from fractions import Fraction

from clausewise.errors import shorten
from labeling.quantities import Quantity, find_quantities
from labeling.quantities.converting import in_unit_of
from labeling.rulebook.drafting.limit_table import LimitTable, find_limit_table
from labeling.rulebook.facts.fact import TODAY, Fact, Table, shown_date, shown_number
from labeling.rulebook.facts.limits import exact
from labeling.rulebook.facts.terms import Operation, Term, Test, comparisons_in, facts_in, terms_in, value_of
from labeling.rulebook.facts.wording import in_words, is_measured
from labeling.rulebook.solving import truth_within

_GO_WITHOUT_SAYING = {0, 1}
_CONVERSIONS = {2, 3, 4, 7, 12, 26, 52, 100, 365}
"""Factors that a text gives in words, as with "half", "twice" and "a month"."""


def doubts(test: Test, rule_text: str) -> Iterator[str]:
    """Yield a message for each number that the text lacks, each mix of units, and a test that no fact can change."""
    stated = find_quantities(rule_text)
    for comparison in comparisons_in(test.term):
        facts = facts_in(comparison)
        for number, is_factor in _constants(comparison, False) if not any(map(_is_choice, comparison.operands)) else ():
            if not (is_factor and number in _CONVERSIONS) and not _is_stated(number, comparison, stated):
                is_day = any(fact.type == "date" for fact in facts) and number > 100_000
                yield f"the test has {(shown_date if is_day else shown_number)(number)}, which is not in the rule text."
        for first, second in itertools.combinations(_added_or_compared(comparison), 2):
            if _differ(first, second):
                yield f"the test mixes {_with_unit(first)} with {_with_unit(second)}. Convert one."
    for table in dict.fromkeys(term for term in terms_in(test.term) if isinstance(term, Table)):
        if (in_text := find_limit_table(rule_text)) and not _has_rows(table, in_text):
            yield f"the table {table.name} does not have the amounts of the table in the rule text."
    if TODAY not in facts_in(test.term) and (always := truth_within(test, {})) is not None:
        yield f"the test {shorten(test.text)} is always {str(always).lower()}, whatever the facts."


def _has_rows(table: Table, in_text: LimitTable) -> bool:
    """It may have them for another period."""
    own = [value_of(table, exact({table.by.name: size})) for size, _ in in_text.rows]
    ratios = [number / amount for number, (_, amount) in zip(own, in_text.rows, strict=True) if number and amount]
    return any(
        all(math.isclose(ratio, k, rel_tol=0.002) for ratio in ratios) for k in (1, 12, 52, 1 / 12, 1 / 52, 52 / 12)
    )


def _constants(term: Term, is_factor: bool) -> Iterator[tuple[Fraction, bool]]:
    if isinstance(term, Fraction) and abs(term) not in _GO_WITHOUT_SAYING:
        yield abs(term), is_factor
    elif isinstance(term, Operation):
        for operand in term.operands:
            yield from _constants(operand, term.operator in "*/")


def _is_choice(term: Term) -> bool:
    return isinstance(term, Fact) and bool(term.choices)


def _is_stated(number: Fraction, comparison: Operation, stated: list[Quantity]) -> bool:
    """It must be there in its fact's unit, as "$500 a month" is for 6000 a year, unless the test converts that."""
    facts = [fact for fact in facts_in(comparison) if not fact.choices]
    units = [q for fact in facts if fact.type != "date" for q in find_quantities(in_words(fact, 2))]
    operators = {term.operator for term in terms_in(comparison) if isinstance(term, Operation)}
    if any(fact.type == "date" for fact in facts):
        units += find_quantities("2 days, 2 months" if "months" in operators else "2 days")
    converts = not operators.isdisjoint("*/")
    for quantity in stated:
        converted = list(filter(None, (in_unit_of(quantity, unit) for unit in units)))
        values = [value for each in [*converted, *[quantity] * (converts or not converted)] for value in each.values]
        values += [value / 100 for value in values if quantity.dimension == "percent"]
        is_in_period = quantity.dimension == "date" and quantity.values[0] <= number <= _last_day(quantity)
        if is_in_period or any(math.isclose(number, value, abs_tol=0.005) for value in values):
            return True
    return False


def _last_day(quantity: Quantity) -> float:
    """ "Before 2020" may be written with the year's first day or its last."""
    first = date.fromordinal(int(quantity.values[-1]))
    return first.replace(month=12, day=31).toordinal() if (first.month, first.day) == (1, 1) else first.toordinal()


def _added_or_compared(term: Term) -> list[Fact]:
    if isinstance(term, Operation):
        return [fact for operand in term.operands for fact in _added_or_compared(operand) if term.operator not in "*/"]
    return [term] if isinstance(term, Fact) and term.type in ("number", "money") else []


def _differ(first: Fact, second: Fact) -> bool:
    # Adults and children add up, and years and months do not.
    is_counted = first.type == second.type == "number" and not all(map(is_measured, (first, second)))
    pairs = [(first.type, second.type), (first.per, second.per), *[(first.unit, second.unit)] * (not is_counted)]
    return any(one and other and one != other for one, other in pairs)


def _with_unit(fact: Fact) -> str:
    return f"{fact.name} ({' per '.join(filter(None, [fact.unit or fact.type, fact.per]))})"
