"""Moves an edited rule onto its changed text."""

import dataclasses
import re
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from labeling.rulebook.file.typed import Comments
from labeling.rulebook.logic import Formula, Gate, ids_in, joined, with_ids
from labeling.rulebook.rules import BookRule, Condition

_LEAST_LIKENESS = 60
"""How alike, in percent, two quotes must be for one to count as a rewording of the other."""


def carried_over(old: BookRule, draft: BookRule, comments: Comments) -> BookRule:
    """Return the `old` rule on the text of `draft`, with a `review` of what changed. `comments` is told what was lost.

    Conditions whose words stand are kept, and those in new words come from the draft. What the old text had too, and
    the person left out, stays out.
    """
    text = draft.rule_text
    conditions = {condition.id: condition for condition in old.conditions if _stands(condition.quote, text)}
    taken = [range(text.index(c.quote), text.index(c.quote) + len(c.quote)) for c in conditions.values()]
    added = [c for c in draft.conditions if not _stands(c.quote, old.rule_text) and not _overlaps(draft, c, taken)]
    changes = []
    for lost in [condition for condition in old.conditions if condition.id not in conditions]:
        was = f"{lost.id}: “{_one_line(lost.quote)}”, asked as “{_one_line(lost.question)}”"
        if rewording := process.extractOne(
            lost.quote, [c.quote for c in added], scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS
        ):
            conditions[lost.id] = dataclasses.replace(added.pop(rewording[2]), id=lost.id, extras=lost.extras)
            comments[lost.id].append(f"# Was {was}")
        else:
            comments[None] += [f"# Removed {was}", *comments.pop(lost.id, [])]
        changes.append(f"{lost.id} was {'reworded' if rewording else 'removed'}")
    logic = with_ids(old.logic, lambda name: name if name in conditions else None)
    for new in added:
        name = new.id
        while name in conditions or any(name == condition.id for condition in old.conditions):
            name += "_new"
        conditions[name] = dataclasses.replace(new, id=name)
        logic = _with_condition(logic, _drafted_logic(draft, conditions), name)
        changes.append(f"{name} is new")
    if logic is None:
        conditions, logic = {condition.id: condition for condition in draft.conditions}, draft.logic
    review = f"The text has changed: {'; '.join(changes) or 'every quote still stands'}. Check it, then delete this."
    ordered = sorted(conditions.values(), key=lambda condition: text.index(condition.quote))
    return BookRule(text, old.question, tuple(ordered), logic, {**old.extras, "review": review})


def _drafted_logic(draft: BookRule, conditions: dict[str, Condition]) -> Formula | None:
    """The draft's logic under the ids of `conditions`, without what they lack."""

    def id_for(drafted_id: str) -> str | None:
        quote = draft.condition(drafted_id).quote
        alike = [c for c in conditions.values() if c.quote in quote or quote in c.quote]
        return min(alike, key=lambda condition: condition.quote != quote).id if alike else None

    return with_ids(draft.logic, id_for)


def _stands(quote: str, text: str) -> bool:
    """The quote "over 6" does not stand in "over 65", nor "£1" in "£1,500"."""
    before, after = r"(?<!\w)" * quote[0].isalnum(), r"(?!\w|[.,]\d)" * quote[-1].isalnum()
    return bool(re.search(before + re.escape(quote) + after, text))


def _overlaps(rule: BookRule, condition: Condition, places: Sequence[range]) -> bool:
    start, end = rule.span_of(condition)
    return any(start < place.stop and place.start < end for place in places)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _with_condition(logic: Formula | None, drafted: Formula | None, name: str) -> Formula | None:
    """Put a new condition beside one that it stands next to in the draft, so that the person's own logic stays."""
    gate = _gate_of(drafted, name) if drafted else None
    operand = next((part for part in gate.operands if list(ids_in(part)) == [name]), name) if gate else name
    if logic is None or gate is None:
        return joined("all", [logic, operand])
    neighbour = next((part for part in gate.operands if isinstance(part, str) and part in ids_in(logic)), None)
    if neighbour is not None:
        edited = _gate_of(logic, neighbour)
        operator = edited.operator if edited and neighbour in edited.operands else gate.operator
        return with_ids(logic, lambda other: joined(operator, [other, operand]) if other == neighbour else other)
    alone = drafted and with_ids(drafted, lambda other: other if other == name else None)
    is_alternative = isinstance(drafted, Gate) and drafted.operator == "any"
    return joined("any" if is_alternative else "all", [logic, alone])


def _gate_of(formula: Formula, name: str) -> Gate | None:
    """The innermost `all` or `any` that holds the id."""
    if isinstance(formula, str) or name not in ids_in(formula):
        return None
    inner = next(filter(None, (_gate_of(operand, name) for operand in formula.operands)), None)
    return inner or (None if formula.operator == "not" else formula)
