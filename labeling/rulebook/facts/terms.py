"""A test as a tree of terms, and its value."""

import functools
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import Any, NamedTuple

from dateutil.relativedelta import relativedelta

from labeling.rulebook.facts.fact import TODAY, Fact, Table, Values, exactly

COMPARISONS: Mapping[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne,
}  # fmt: skip
ARITHMETIC: Mapping[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
}  # fmt: skip


class Operation(NamedTuple):
    """One of `COMPARISONS` or `ARITHMETIC`; `and`, `or` or `not`; or `months`, which adds some to a fixed date."""

    operator: str
    operands: tuple["Term", ...]


Term = Fraction | Fact | Table | Operation


@dataclass(frozen=True)
class Test:
    """What makes a condition true: its `text` as it was written, and its `term`."""

    text: str
    term: Term
    __test__ = False  # For pytest.

    @functools.cached_property
    def facts(self) -> tuple[Fact, ...]:
        """The facts that a person may be asked for, from left to right."""
        return tuple(fact for fact in facts_in(self.term) if fact != TODAY)

    def truth(self, values: Values) -> bool | None:
        """Return whether it holds, if all its facts are known exactly and it has a value. Otherwise return None."""
        outcome = value_of(self.term, values)
        return None if outcome is None else bool(outcome)


class Algebra:
    """What the leaves and the connectives of a term mean. These are exact numbers; a solver has its own."""

    def __init__(self, values: Values) -> None:
        self.values = values

    def evaluate(self, term: Term) -> Any:
        """Return a term's value. Raise `LookupError` or `ArithmeticError` if it has none."""
        if isinstance(term, Fraction):
            return self.number(term)
        if isinstance(term, Fact):
            return self.fact(term)
        if isinstance(term, Table):
            return self.row(term, self.fact(term.by))
        if term.operator == "months":
            return self.number(_months_later(*map(Algebra(self.values).evaluate, term.operands)))
        operands = list(map(self.evaluate, term.operands))
        calculate = COMPARISONS.get(term.operator) or ARITHMETIC.get(term.operator)
        return calculate(*operands) if calculate else self.connect(term.operator, operands)

    def number(self, number: Fraction) -> Any:
        """Return a constant."""
        return number

    def fact(self, fact: Fact) -> Any:
        """Return a fact's value."""
        low, high, *_ = self.values[fact.name]
        if low != high:
            raise LookupError(fact.name)
        return exactly(low)

    def row(self, table: Table, key: Any) -> Any:
        """Return a table's number for a value of its fact."""
        last_key, last = table.rows[-1]
        is_beyond = key > last_key and table.each_more is not None
        return last + (key - last_key) * table.each_more if is_beyond else dict(table.rows)[key]

    def connect(self, connective: str, truths: Sequence[Any]) -> Any:
        """Return `and`, `or` or `not` of some truths."""
        return all(truths) if connective == "and" else any(truths) == (connective == "or")


def value_of(term: Term, values: Values) -> Fraction | None:
    """Return a term's value, or None if a fact is not known exactly, a table has no such row, or it divides by 0."""
    try:
        return Algebra(values).evaluate(term)
    except (LookupError, ArithmeticError):
        return None


def terms_in(term: Term) -> Iterator[Term]:
    """Yield the term and all within it, from left to right."""
    yield term
    for operand in term.operands if isinstance(term, Operation) else [term.by] if isinstance(term, Table) else ():
        yield from terms_in(operand)


def facts_in(term: Term) -> list[Fact]:
    """Return the distinct facts of a term, with those that its tables go by."""
    return list(dict.fromkeys(inner for inner in terms_in(term) if isinstance(inner, Fact)))


def comparisons_in(term: Term) -> list[Operation]:
    """Return the comparisons of a term."""
    return [inner for inner in terms_in(term) if isinstance(inner, Operation) and inner.operator in COMPARISONS]


def _months_later(day: Fraction, months: Fraction) -> Fraction:
    try:
        return Fraction((date.fromordinal(int(day)) + relativedelta(months=int(months))).toordinal())
    except (ValueError, OverflowError):  # It is beyond the calendar, and so beyond any fact.
        return Fraction(date.max.toordinal() + 1 if months > 0 else 0)
