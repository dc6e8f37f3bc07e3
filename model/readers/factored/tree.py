"""A rule's logic as a tree of all, any and not over its units, read from its wording, and what that tree gives."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple, Self

from labeling.alignment.records import main_unit
from labeling.rule import Rule
from labeling.rulebook.drafting.structure import Clause, read_structure
from labeling.rulebook.logic import Formula, Gate, ids_in, joined, negated, with_ids
from labeling.rulebook.polarity import is_denied_by_frame

Chances = tuple[float, float]
"""The probabilities that something is known to be true, and known to be false. What they leave is that it is open."""


class UnitTree(NamedTuple):
    """`logic` is true when the answer is Yes. Its ids are indices of units, each true when it holds as written."""

    logic: Formula | None
    certainty: float

    @classmethod
    def read(cls, rule: Rule, question: str) -> Self:
        """Return the tree that the rule text's wording gives. It has no logic if the text sets no condition."""
        structure = read_structure(rule, question)
        if structure is None:
            return cls(None, 0.0)
        return cls(
            with_ids(structure.logic, lambda i: _over_units(rule, structure.clauses[int(i)])), structure.certainty
        )

    @property
    def units(self) -> set[int]:
        """The indices of the units that are conditions."""
        return set(map(int, ids_in(self.logic))) if self.logic else set()

    @property
    def shape(self) -> dict[str, float]:
        """Features of the tree as a whole."""
        top, is_denied = self.logic, False
        while isinstance(top, Gate) and top.operator == "not":
            top, is_denied = top.operands[0], not is_denied
        parts = top.operands if isinstance(top, Gate) else ()
        return {
            "tree_certainty": self.certainty,
            "tree_units": len(self.units),
            "tree_any": {"any": 1.0, "all": -1.0}.get(top.operator, 0.0) if isinstance(top, Gate) else 0.0,
            "tree_denied": is_denied if top else 0.5,
            "tree_nested": sum(isinstance(part, Gate) and len(list(ids_in(part))) > 1 for part in parts),
        }

    def chances(self, of_units: Mapping[int, Chances]) -> Chances:
        """Return the chances of Yes and of No, were the units' chances independent."""
        return _chances(self.logic, of_units) if self.logic else (0.0, 0.0)


def _over_units(rule: Rule, clause: Clause) -> Formula | None:
    """A clause may hold a short list, which the segmenter takes apart."""
    main = main_unit(rule, clause.span)
    parts: list[Formula | None] = []
    for index in rule.units_in(clause.span):
        span = rule.shared(clause.span, index)
        if index == main or any(word.is_content for word in rule.words_in(span)):
            parts.append(negated(str(index)) if is_denied_by_frame(rule, span) else str(index))
    return joined("any" if re.search(r"\bor\b", clause.words) else "all", parts)


def _chances(formula: Formula, of_units: Mapping[int, Chances]) -> Chances:
    if isinstance(formula, str):
        return of_units.get(int(formula), (0.0, 0.0))
    trues, falses = zip(*(_chances(operand, of_units) for operand in dict.fromkeys(formula.operands)), strict=True)
    if formula.operator == "not":
        return falses[0], trues[0]
    if formula.operator == "all":
        return math.prod(trues), 1 - math.prod(1 - chance for chance in falses)
    return 1 - math.prod(1 - chance for chance in trues), math.prod(falses)
