"""What a formula gives when only some of its conditions are known."""

import functools
import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from labeling.rulebook.formulas import Formula, Gate, affirmed, at_least, ids_in, joined

Known = Mapping[str, bool]
"""By id, the truth of the conditions that are settled."""
Chances = tuple[float, float]
"""The probabilities that something is known to be true, and known to be false. What they leave is that it is open."""

COMBINATIONS = ("single", "all", "any", "mixed")


class Logic(NamedTuple):
    """A tree in outline: as much of it as dialogues show, or a trained reader can tell."""

    conditions: list[int]
    """Indices of units."""
    combination: str | None
    """One of `COMBINATIONS`. It and `outcome` are None where no dialogue shows them."""
    outcome: str | None
    """The answer when the conditions are met: `yes` or `no`."""


def outline(formula: Formula, conditions: Iterable[int]) -> Logic:
    """Return the outline of a formula whose ids stand for the units `conditions`."""
    top, is_denied = affirmed(formula)
    is_flat = isinstance(top, Gate) and not top.least and all(isinstance(operand, str) for operand in top.operands)
    combination = "single" if isinstance(top, str) else top.operator if is_flat else "mixed"
    return Logic(list(conditions), combination, "no" if is_denied else "yes")


def verdict(formula: Formula, known: Known) -> bool | None:
    """Return the formula's truth if it is the same however the unknown conditions turn out, and else None."""
    outcome, _ = _analyse(_given(formula, known))
    return outcome


def still_open(formula: Formula, known: Known) -> list[str]:
    """Return the ids of the unknown conditions that can still change the verdict, from left to right."""
    _, open_ids = _analyse(_given(formula, known))
    return list(open_ids)


def deciding(formula: Formula, known: Known) -> list[str]:
    """Return some known ids that give the verdict by themselves, and of which none can be spared."""
    kept = {name: known[name] for name in ids_in(formula) if name in known}
    outcome = verdict(formula, kept)
    for name in reversed(list(kept)):
        if verdict(formula, fewer := {other: truth for other, truth in kept.items() if other != name}) == outcome:
            kept = fewer
    return list(kept)


def chances_of(formula: Formula, of_ids: Mapping[str, Chances]) -> Chances:
    """Return the formula's chances, were those of its ids independent. It has no `at_least`."""
    if isinstance(formula, str):
        return of_ids.get(formula, (0.0, 0.0))
    trues, falses = zip(*(chances_of(operand, of_ids) for operand in dict.fromkeys(formula.operands)), strict=True)
    if formula.operator == "not":
        return falses[0], trues[0]
    if formula.operator == "all":
        return math.prod(trues), 1 - math.prod(1 - chance for chance in falses)
    return 1 - math.prod(1 - chance for chance in trues), math.prod(falses)


def without_needless(formula: Formula) -> Formula | None:
    """Return the same formula without the ids that can never matter; or None, if its verdict is always the same."""
    needless = set(ids_in(formula)) - set(still_open(formula, {}))
    rest = _given(formula, dict.fromkeys(needless, True))
    return None if isinstance(rest, bool) else rest


def _given(formula: Formula, known: Known) -> Formula | bool:
    """What is left of the formula once the known conditions are filled in."""
    if isinstance(formula, str):
        return known.get(formula, formula)
    operands = [_given(operand, known) for operand in formula.operands]
    if formula.operator == "not":
        return not operands[0] if isinstance(operands[0], bool) else Gate("not", (operands[0],))
    if formula.operator == "at_least":
        needed, rest = formula.least - operands.count(True), [o for o in operands if not isinstance(o, bool)]
        return needed < 1 or (needed <= len(rest) and at_least(needed, rest)) or False
    decisive = formula.operator == "any"
    if any(operand is decisive for operand in operands):
        return decisive
    return joined(formula.operator, (operand for operand in operands if not isinstance(operand, bool))) or not decisive


@functools.lru_cache(maxsize=4_096)
def _analyse(formula: Formula | bool) -> tuple[bool | None, tuple[str, ...]]:
    """The verdict, and the ids that matter. Each does, unless one occurs twice, as in "a, or a and b"."""
    if isinstance(formula, bool):
        return formula, ()
    occurrences = tuple(ids_in(formula))
    if len(set(occurrences)) == len(occurrences):
        return None, occurrences
    from labeling.rulebook.solving import solve  # Here, since few rules need the solver.

    solution = solve(formula, {}, {}, {})
    return solution.outcome, solution.open_ids
