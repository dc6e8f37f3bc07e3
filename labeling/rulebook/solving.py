"""Decides logic whose parts are not independent, with the Z3 solver: an id occurs twice, or tests share a fact."""

import math
import threading
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import z3

from clausewise.errors import ClausewiseError
from labeling.rulebook.facts.fact import TODAY, Fact, Table, Values, exactly
from labeling.rulebook.facts.terms import COMPARISONS, Algebra, Test
from labeling.rulebook.formulas import Formula, ids_in

_MOST_STEPS = 20_000_000
"""A few seconds of search. The logic of real rules takes thousands."""
_CONNECTIVES = {"all": z3.And, "and": z3.And, "any": z3.Or, "or": z3.Or, "not": z3.Not}
_ONE_AT_A_TIME = threading.Lock()
z3.Z3_enable_concurrent_dec_ref(z3.main_ctx().ref())  # Python may free a term on any thread.


class Solution(NamedTuple):
    """A formula's truth if it is always the same. Otherwise, the unknowns that can change it."""

    outcome: bool | None
    open_ids: tuple[str, ...] = ()
    """Only those that have no test."""
    open_facts: tuple[Fact, ...] = ()


def solve(formula: Formula, tests: Mapping[str, Test], values: Values, known: Mapping[str, bool]) -> Solution:
    """Return what follows for `formula`, in which some ids stand for `tests`, from `values` and the `known` ids.

    What is known of a test also tells of its facts. Where that leaves no possibility at all, nothing follows.
    """
    with _ONE_AT_A_TIME:
        return _Problem(tests, values, known).solve(formula)


def truth_within(test: Test, values: Values) -> bool | None:
    """Return the test's truth if it is the same for all that `values` allow, and else None."""
    truth = test.truth(values)
    return solve("test", {"test": test}, values, {}).outcome if truth is None else truth


class _Problem(Algebra):
    def __init__(self, tests: Mapping[str, Test], values: Values, known: Mapping[str, bool]) -> None:
        super().__init__(values)
        self.tests, self.known, self.unknowns = tests, known, dict[Fact, Any]()
        self.solver = z3.SimpleSolver()
        self.solver.set(
            rlimit=_MOST_STEPS // 40 if tests else _MOST_STEPS
        )  # With tests, giving up costs only a question.

    def solve(self, formula: Formula) -> Solution:
        """An unknown matters if the formula can change while all other unknowns stay the same."""
        holds = self._formula(formula)
        stated = [
            self.evaluate(self.tests[name].term) == truth for name, truth in self.known.items() if name in self.tests
        ]
        possible = z3.And([*stated, *(limit for fact in self.unknowns for limit in self._limits(fact))])
        self.solver.add(possible)
        can_hold, can_fail = self._is_possible(holds), self._is_possible(z3.Not(holds))
        if can_hold != can_fail:
            return Solution(can_hold)
        self.solver.add(holds)
        fails = z3.And(possible, z3.Not(holds))

        def matters(variable: Any) -> bool:
            return self._is_possible(z3.substitute(fails, (variable, z3.FreshConst(variable.sort()))))

        ids = [name for name in dict.fromkeys(ids_in(formula)) if name not in self.tests and name not in self.known]
        return Solution(
            None,
            tuple(name for name in ids if matters(_id(name))),
            tuple(fact for fact, variable in self.unknowns.items() if matters(variable)),
        )

    def number(self, number: Fraction) -> Any:
        return z3.RealVal(str(number))

    def fact(self, fact: Fact) -> Any:
        low, high, *_ = self.values.get(fact.name, fact.bounds)
        if low == high or fact == TODAY:
            return self.number(exactly(low))
        variable = self.unknowns.setdefault(fact, (z3.Int if fact.is_whole else z3.Real)(f"fact {fact.name}"))
        return z3.ToReal(variable) if fact.is_whole else variable

    def row(self, table: Table, key: Any) -> Any:
        """Where the table has no number, it may be any."""
        found, (last_key, last) = z3.Function(table.name, z3.RealSort(), z3.RealSort())(key), table.rows[-1]
        if table.each_more is not None:
            found = z3.If(key > last_key, self.number(last) + (key - last_key) * self.number(table.each_more), found)
        for row_key, number in table.rows:
            found = z3.If(key == row_key, self.number(number), found)
        return found

    def connect(self, connective: str, truths: Sequence[Any]) -> Any:
        return _CONNECTIVES[connective](*truths)

    def _formula(self, formula: Formula) -> Any:
        if not isinstance(formula, str):
            operands = list(map(self._formula, formula.operands))
            return z3.AtLeast(*operands, formula.least) if formula.least else self.connect(formula.operator, operands)
        if formula in self.known:
            return z3.BoolVal(self.known[formula])
        return self.evaluate(self.tests[formula].term) if formula in self.tests else _id(formula)

    def _limits(self, fact: Fact) -> list[Any]:
        variable, (low, high, includes_low, includes_high) = self.fact(fact), self.values.get(fact.name, fact.bounds)
        ends = [(low, ">=" if includes_low else ">"), (high, "<=" if includes_high else "<")]
        return [COMPARISONS[sign](variable, self.number(exactly(end))) for end, sign in ends if math.isfinite(end)]

    def _is_possible(self, claim: Any) -> bool:
        """Products of unknowns may be beyond the solver, and then it is safe to ask on."""
        found = self.solver.check(claim)
        if found == z3.unknown and not self.tests:
            raise ClausewiseError("the logic repeats its ids in too tangled a way to work out. Split the rule.")
        return bool(found != z3.unsat)


def _id(name: str) -> Any:
    return z3.Bool(f"id {name!a}")
