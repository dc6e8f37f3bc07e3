"""A rule's logic as a tree of all, any and not over its units, read from its wording, and what that tree gives."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from labeling.alignment.records import main_unit
from labeling.question_writers import Topic
from labeling.rule import Rule
from labeling.rulebook.drafting.structure import read_structure
from labeling.rulebook.formulas import Formula, Gate, affirmed, ids_in, joined, negated, with_ids
from labeling.rulebook.logic import Chances, chances_of
from labeling.rulebook.polarity import is_denied_by_frame
from segmenter.units import Span


class UnitTree(NamedTuple):
    """`logic` is true when the answer is Yes. Its ids are indices of units, each true when it holds as written."""

    logic: Formula | None
    certainty: float
    topics: Sequence[Topic] = ()
    """The words of each condition."""

    @classmethod
    def read(cls, rule: Rule, question: str) -> Self:
        """Return the tree that the rule text's wording gives. It has no logic if the text sets no condition."""
        structure = read_structure(rule, question)
        if structure is None:
            return cls(None, 0.0)
        return cls(
            with_ids(structure.logic, lambda i: _over_units(rule, structure.conditions[int(i)].span)),
            structure.certainty,
            structure.conditions,
        )

    @property
    def units(self) -> set[int]:
        """The indices of the units that are conditions."""
        return set(map(int, ids_in(self.logic))) if self.logic else set()

    @property
    def shape(self) -> dict[str, float]:
        """Features of the tree as a whole."""
        top, is_denied = affirmed(self.logic) if self.logic else (None, False)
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
        by_id = {str(index): chances for index, chances in of_units.items()}
        return chances_of(self.logic, by_id) if self.logic else (0.0, 0.0)


def _over_units(rule: Rule, clause: Span) -> Formula | None:
    """A clause may hold a short list, which the segmenter takes apart."""
    main = main_unit(rule, clause)
    parts: list[Formula | None] = []
    for index in rule.units_in(clause):
        span = rule.shared(clause, index)
        if index == main or any(word.is_content for word in rule.words_in(span)):
            parts.append(negated(str(index)) if is_denied_by_frame(rule, span) else str(index))
    return joined("any" if any(word.form == "or" for word in rule.words_in(clause)) else "all", parts)
