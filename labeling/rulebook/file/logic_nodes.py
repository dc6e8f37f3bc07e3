"""Reads a rule's `logic`."""

from rapidfuzz import fuzz, process
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from clausewise.errors import shorten
from labeling.rulebook.file.fields import OPERATORS, Fault, Unreadable, only_fields_of
from labeling.rulebook.file.yaml_nodes import key_name, line_of
from labeling.rulebook.formulas import CONSTANTS, Formula, Gate


def formula_of(node: Node, ids: list[str], faults: list[Fault]) -> Formula:
    """Return the logic over these ids. Any other id is added to `faults`."""
    if isinstance(node, ScalarNode):
        if not ids and str(node.value).strip().lower() in CONSTANTS:
            return CONSTANTS[str(node.value).strip().lower()]
        if (name := str(node.value).strip()) not in ids:
            near = process.extractOne(name, ids, scorer=fuzz.ratio, score_cutoff=60)
            hint = f"Did you mean {shorten(near[0])}?" if near else f"The ids are {shorten(', '.join(ids))}."
            faults.append(Fault(line_of(node), f"the logic names {shorten(name)}, which is no condition's id. {hint}"))
        return name
    if isinstance(node, MappingNode) and "at_least" in (key_name(key) for key, _ in node.value):
        return _at_least(node, ids, faults)
    if not isinstance(node, MappingNode) or len(node.value) != 1:
        raise Unreadable(
            line_of(node), "logic should be an id, {all: […]}, {any: […]}, {not: …} or {at_least: 2, of: […]}."
        )
    ((key, value),) = node.value
    operator, operands = str(key.value).lower(), value.value if isinstance(value, SequenceNode) else [value]
    if operator not in OPERATORS:
        raise Unreadable(line_of(key), f"the logic has {shorten(key.value)}. Write all, any, not or at_least.")
    if not operands or (operator == "not" and len(operands) > 1):
        raise Unreadable(line_of(key), f"{operator!r} needs {'exactly' if operator == 'not' else 'at least'} one part.")
    return Gate(operator, tuple(formula_of(operand, ids, faults) for operand in operands))


def _at_least(node: Node, ids: list[str], faults: list[Fault]) -> Formula:
    fields = only_fields_of(node, ("at_least", "of"), ("at_least", "of"), "this part of the logic")
    least, listed = str(fields["at_least"].value), fields["of"]
    parts = listed.value if isinstance(listed, SequenceNode) else []
    if least not in map(str, range(1, len(parts) + 1)):
        raise Unreadable(line_of(node), "at_least should be a whole number from 1 to the length of the list `of`.")
    return Gate("at_least", tuple(formula_of(part, ids, faults) for part in parts), int(least))
