"""The values of a fact at which a test turns, and the size that its values usually have."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction

from labeling.quantities import Range
from labeling.rulebook.facts.fact import TODAY, Fact, Table
from labeling.rulebook.facts.terms import Operation, Test, comparisons_in, facts_in, terms_in, value_of


def limits_of(test: Test, fact: Fact, others: Mapping[str, float]) -> list[Fraction]:
    """Return where the two sides of each comparison meet, if they are linear in `fact`, given the `others`' values."""
    limits = []
    for comparison in (found for found in comparisons_in(test.term) if fact in facts_in(found)):
        gap = Operation("-", comparison.operands)
        at_1, at_2 = (value_of(gap, exact({**others, fact.name: value})) for value in (1, 2))
        if at_1 is not None and at_2 is not None and at_1 != at_2:
            limits.append(1 - at_1 / (at_2 - at_1))
    return limits


def usual_values(tests: Iterable[Test]) -> dict[str, float]:
    """Return, by name, the middle one of the numbers that each fact is compared with."""
    numbers: dict[str, list[Fraction | int]] = defaultdict(list)
    for comparison in (found for test in tests for found in comparisons_in(test.term)):
        terms = list(terms_in(comparison))
        tables = [term for term in terms if isinstance(term, Table)]
        constants = [term for term in terms if isinstance(term, Fraction)]
        constants += [table.rows[len(table.rows) // 2][1] for table in tables]
        for fact in facts_in(comparison):
            keys = [table.rows[len(table.rows) // 2][0] for table in tables if table.by == fact]
            numbers[fact.name] += keys or sorted(constants)[-1:] * (fact.type != TODAY.type)
    return {name: float(statistics.median_high(found)) for name, found in numbers.items() if found}


def exact(numbers: Mapping[str, float]) -> dict[str, Range]:
    """Return each number as a range that has no other."""
    return {name: Range(number, number) for name, number in numbers.items()}
