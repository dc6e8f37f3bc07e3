"""Trees of all, any, not and at least over the ids of conditions."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple


class Gate(NamedTuple):
    """`all` or `any` of its operands, `at_least` `least` of them, or `not` its only one."""

    operator: str
    operands: tuple["Formula", ...]
    least: int = 0


Formula = str | Gate
"""A condition's id, or a `Gate`."""
CONSTANTS = {"always": Gate("all", ()), "never": Gate("any", ())}
"""The logic of a rule that has no condition, by its word in a rulebook."""


def joined(operator: str, operands: Iterable[Formula | None]) -> Formula | None:
    """Return `all` or `any` of the operands that are not None, with no needless nesting."""
    flat: list[Formula] = []
    for operand in filter(None, operands):
        flat += operand.operands if isinstance(operand, Gate) and operand.operator == operator else [operand]
    return Gate(operator, tuple(flat)) if len(flat) > 1 else next(iter(flat), None)


def at_least(least: int, operands: Iterable[Formula | None]) -> Formula | None:
    """Return the formula that needs `least` of the operands that are not None, or all of them if they are fewer."""
    parts = tuple(filter(None, operands))
    return Gate("at_least", parts, least) if 1 < least < len(parts) else joined("any" if least == 1 else "all", parts)


def negated(formula: Formula | None) -> Formula | None:
    """Return the formula's opposite, or None for None."""
    if isinstance(formula, Gate) and formula.operator == "not":
        return formula.operands[0]
    return Gate("not", (formula,)) if formula else None


def affirmed(formula: Formula) -> tuple[Formula, bool]:
    """Return the formula without the `not`s around it, and whether they deny it."""
    is_denied = False
    while isinstance(formula, Gate) and formula.operator == "not":
        formula, is_denied = formula.operands[0], not is_denied
    return formula, is_denied


def ids_in(formula: Formula) -> Iterator[str]:
    """Yield the formula's ids from left to right, each as often as it occurs."""
    if isinstance(formula, str):
        yield formula
    else:
        for operand in formula.operands:
            yield from ids_in(operand)


def with_ids(formula: Formula, replace: Callable[[str], Formula | None]) -> Formula | None:
    """Return the formula with each id replaced. One that is replaced by None is left out."""
    if isinstance(formula, str):
        return replace(formula)
    operands = [with_ids(operand, replace) for operand in formula.operands]
    if formula.operator == "at_least":
        return at_least(formula.least, operands)
    return negated(operands[0]) if formula.operator == "not" else joined(formula.operator, operands)


def as_data(formula: Formula) -> object:
    """Return the formula as a rulebook has it, such as `{"all": ["age", {"not": "owner"}]}`."""
    if isinstance(formula, str):
        return formula
    if not formula.operands:
        return "always" if formula.operator == "all" else "never"
    operands = [as_data(operand) for operand in formula.operands]
    if formula.operator == "at_least":
        return {"at_least": formula.least, "of": operands}
    return {formula.operator: operands[0] if formula.operator == "not" else operands}
