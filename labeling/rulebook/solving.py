"""Decides logic that names a condition twice, where one mention may cancel another out, with a SAT solver."""

import itertools

from pysat.solvers import Minisat22

from clausewise.errors import ClausewiseError
from labeling.rulebook.formulas import Formula, ids_in

_MOST_CONFLICTS = 200_000
"""A few seconds of search. The logic of real rules takes hundreds."""


def verdict_and_open_ids(formula: Formula) -> tuple[bool | None, tuple[str, ...]]:
    """Return the formula's truth if it is always the same, and the ids that can change it.

    The solver holds two copies of the formula. An id matters if they can disagree while all other ids are equal.
    """
    names, variables = list(dict.fromkeys(ids_in(formula))), itertools.count(1)
    first, second, is_equal = ({name: next(variables) for name in names} for _ in range(3))
    with Minisat22() as solver:

        def literal(part: Formula, of_id: dict[str, int]) -> int:
            """Tseitin's encoding. "Any" is "not all are false"."""
            if isinstance(part, str):
                return of_id[part]
            sign = 1 if part.operator == "all" else -1
            operands, gate = [sign * literal(operand, of_id) for operand in part.operands], next(variables)
            solver.append_formula([[gate, *(-operand for operand in operands)], *([-gate, o] for o in operands)])
            return -gate if part.operator == "any" else gate

        def is_possible(*literals: int) -> bool:
            solver.conf_budget(max(1, _MOST_CONFLICTS - solver.accum_stats()["conflicts"]))
            if (found := solver.solve_limited(literals)) is None:
                raise ClausewiseError("the logic repeats its ids in too tangled a way to work out. Split the rule.")
            return bool(found)

        holds, also_holds = literal(formula, first), literal(formula, second)
        for name in names:
            solver.append_formula([[-is_equal[name], sign * first[name], -sign * second[name]] for sign in (1, -1)])
        can_hold, can_fail = is_possible(holds), is_possible(-holds)
        if can_hold != can_fail:
            return can_hold, ()
        return None, tuple(
            name for name in names if is_possible(holds, -also_holds, *(is_equal[n] for n in names if n != name))
        )
