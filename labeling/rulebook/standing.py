"""Where a rule stands, given what is known of its facts and conditions."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from labeling.quantities import Range
from labeling.rulebook.facts.fact import TODAY, Fact, Values
from labeling.rulebook.facts.terms import Test
from labeling.rulebook.logic import Known, still_open, verdict
from labeling.rulebook.rules import BookRule, Condition
from labeling.rulebook.solving import solve, truth_within

_Ranges = tuple[tuple[str, Range], ...]


class Standing(NamedTuple):
    """The `outcome` is the verdict if it is the same whatever the unknown facts and conditions turn out to be."""

    outcome: bool | None
    by_facts: Known
    """The tests that the facts settle."""
    truths: Known
    """Those, and the conditions that were answered."""
    open_conditions: Sequence[Condition] = ()
    """Those that can still change the verdict, from left to right."""
    open_facts: Sequence[Fact] = ()


def standing(rule: BookRule, answered: Known, values: Values) -> Standing:
    """Return where the rule stands. `values` must have `today` if a test does. Facts overrule `answered` conditions."""
    if not rule.tests:
        open_conditions = list(map(rule.condition, still_open(rule.logic, answered)))
        return Standing(verdict(rule.logic, answered), {}, answered, open_conditions)
    return _with_tests(rule, tuple(answered.items()), _ranges(rule.facts, values))


def _is_exact(extent: Range | None) -> bool:
    return extent is not None and extent.low == extent.high


def _ranges(facts: Sequence[Fact], values: Values) -> _Ranges:
    return tuple((fact.name, values[fact.name]) for fact in (TODAY, *facts) if fact.name in values)


@functools.lru_cache(maxsize=20_000)
def _with_tests(rule: BookRule, answered: tuple[tuple[str, bool], ...], ranges: _Ranges) -> Standing:
    values = dict(ranges)
    by_test = {name: _truth(test, _ranges(test.facts, values)) for name, test in rule.tests.items()}
    by_facts = {name: truth for name, truth in by_test.items() if truth is not None}
    truths = dict(answered) | by_facts
    if (outcome := verdict(rule.logic, truths)) is not None:
        return Standing(outcome, by_facts, truths)
    tests = {name: test for name, test in rule.tests.items() if name not in by_facts}
    conditions = list(map(rule.condition, still_open(rule.logic, truths)))
    unknown = [fact for test in tests.values() for fact in test.facts]
    if len(unknown) == len(set(unknown)) == len(tests) and tests.keys().isdisjoint(truths):
        # Each test has a fact to itself, so they are as independent as questions.
        facts = [fact for condition in conditions if condition.test for fact in condition.test.facts]
        return Standing(None, by_facts, truths, conditions, [f for f in facts if not _is_exact(values.get(f.name))])
    solution = solve(rule.logic, tests, values, truths)
    if solution.outcome is not None:
        return Standing(solution.outcome, by_facts, truths)

    def matters(condition: Condition) -> bool:
        if not condition.test:
            return condition.id in solution.open_ids
        # "Over 62" was answered Yes, so "over 18" need not be asked.
        is_implied = (
            not tests.keys().isdisjoint(truths) and solve(condition.id, tests, values, truths).outcome is not None
        )
        return not is_implied and not set(condition.test.facts).isdisjoint(solution.open_facts)

    # With every fact known, a test is still open if it divides by 0, or its table has no such row.
    return Standing(None, by_facts, truths, list(filter(matters, conditions)) or conditions, solution.open_facts)


@functools.lru_cache(maxsize=20_000)
def _truth(test: Test, ranges: _Ranges) -> bool | None:
    return truth_within(test, dict(ranges))
