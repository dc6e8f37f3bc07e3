"""Turns a drafted condition that is a plain limit, such as "62 or older", into a test over a shared fact."""

import dataclasses
import math
from collections.abc import Mapping

from labeling.evidence.arithmetic import measures
from labeling.evidence.arithmetic.accounting import own_stems
from labeling.evidence.arithmetic.conditions import Condition as Limited
from labeling.evidence.arithmetic.conditions import conditions_in, is_denied
from labeling.evidence.arithmetic.people import CHILD, SELF, WE
from labeling.quantities import Range
from labeling.quantities.periods import times_a_year
from labeling.rulebook.drafting.limit_table import LimitTable
from labeling.rulebook.facts.fact import Fact, Table, shown_number
from labeling.rulebook.facts.parsing import parse_test
from labeling.rulebook.rules import BookRule, Condition
from segmenter.english.negations import is_negative
from segmenter.units import rule_id

_AT_LEAST_0 = Range(low=0)
PEOPLE = Fact(
    "people", "number", "How many people are in your household, counting you?", "people", "", (), Range(low=1), True
)
"""What a table goes by."""
_FACTS = {
    (measures.AGE, SELF): Fact("age", "number", "How old are you?", "years", bounds=Range(0, 130)),
    (measures.AGE, CHILD): Fact("child_age", "number", "How old is your child?", "years", bounds=_AT_LEAST_0),
    (measures.INCOME, SELF): Fact("income", "money", "What is your income?", per="year", bounds=_AT_LEAST_0),
    (measures.INCOME, WE): Fact(
        "household_income", "money", "What is your household's income?", per="year", bounds=_AT_LEAST_0
    ),
    (measures.SAVINGS, SELF): Fact("savings", "money", "How much do you have in savings?", bounds=_AT_LEAST_0),
    (measures.HOURS, SELF): Fact(
        "hours", "number", "How many hours do you work a week?", "hours", "week", bounds=_AT_LEAST_0
    ),
}
_YEARLY_FROM = 10_000
"""An income limit this large that names no period is for a year."""


def with_tests(rule: BookRule, table: tuple[str, LimitTable] | None) -> BookRule:
    """Return the rule with a test for each plain limit. `table` has the id of the condition whose limit it gives."""
    conditions = (_with_table(rule, c, table[1]) if table and c.id == table[0] else as_test(c) for c in rule.conditions)
    return dataclasses.replace(rule, conditions=tuple(conditions))


def as_test(condition: Condition) -> Condition:
    """Return the condition as a test, if its words say nothing but one limit on a fact. Otherwise it stays as it is."""
    found = conditions_in(condition.question, condition.quote)
    if len(found) != 1 or not _is_plain(limited := found[0]):
        return condition
    (limit,), person = limited.limits, limited.person
    fact = _FACTS.get((limited.measure, person)) if limited.measure else None
    if not fact or (fact.type == "number" and limit.unit != fact.unit.removesuffix("s")):
        return condition
    fact = dataclasses.replace(fact, unit=limit.unit) if fact.type == "money" else fact
    if not (value := _in_period(fact, limit.per, min(limit.values))):
        return condition
    low, high, includes_low, includes_high = limit.range
    above, below = (shown_number(end).replace(",", "") for end in (low, high))
    if math.isinf(high):
        text = f"{value} {'>=' if includes_low else '>'} {above}"
    else:
        text = (
            f"{above} {'<=' if includes_low else '<'} " * math.isfinite(low)
            + f"{value} {'<=' if includes_high else '<'} {below}"
        )
    return _tested(condition, f"not ({text})" if limit.negated != condition.negated else text, {fact.name: fact})


def _is_plain(limited: Limited) -> bool:
    """Not "Do you earn over £100 from letting?", "Were you 16 when…?" or "Is your take-home pay under…?"."""
    limit, words = limited.limits[0], limited.words
    is_qualified = (
        measures.has(f"{measures.NET}|and|or", words) or own_stems(limited) or limited.others or limited.scope
    )
    is_limit = len(limited.limits) == 1 and limit.range.low < limit.range.high
    return is_limit and limited.tense == "present" and not (is_qualified or is_denied(limited))


def _with_table(rule: BookRule, condition: Condition, limits: LimitTable) -> Condition:
    income = dataclasses.replace(_FACTS[measures.INCOME, WE], unit=limits.currency)
    value = _in_period(income, limits.per, float(limits.rows[0][1]))
    quote = condition.quote.lower()
    if not value or measures.has("above|over|more|higher|exceeds?|at least", quote) != is_negative(quote):
        return condition  # It holds above the limit.
    table = Table(f"limit_{rule_id(repr(limits[1:]))[:6]}", PEOPLE, limits.rows, limits.each_more)
    is_strict = measures.has(r"(?:under|below|less than) \w+", quote) and not measures.has("or", quote)
    return _tested(
        condition, f"{value} {'<' if is_strict else '<='} {table.name}", {income.name: income, table.name: table}
    )


def _in_period(fact: Fact, per: str, size: float) -> str | None:
    """The fact in a limit's period, such as `income / 12`; or None if that is not known."""
    if per == fact.per or (not per and fact.per == "year" and size >= _YEARLY_FROM):
        return fact.name
    times = times_a_year(per) if fact.per == "year" else None
    return f"{fact.name} / {times:g}" if times else None


def _tested(condition: Condition, text: str, names: Mapping[str, Fact | Table]) -> Condition:
    return dataclasses.replace(condition, question="", negated=False, test=parse_test(text, names))
