"""Moves an edited rule onto its changed text."""

import dataclasses
import re
import textwrap
from collections.abc import Sequence

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from labeling.question_writers import PatternWriter, Topic
from labeling.quotes import find_quote
from labeling.rulebook.drafting.drafts import Passage, draft_rule
from labeling.rulebook.drafting.numeric import as_test
from labeling.rulebook.file.typed import Comments
from labeling.rulebook.file.writing import logic_yaml
from labeling.rulebook.formulas import Formula, Gate, ids_in, joined, with_ids
from labeling.rulebook.rules import BookRule, Condition
from segmenter.english.words import content_stems
from segmenter.units import word_spans

_LEAST_LIKENESS = 60
"""How alike, in percent, two quotes must be for one to count as a rewording of the other."""
_LEAST_LIKENESS_IN_TEXT = 80
_MOST_CHANGES = 6


def carried_over(old: BookRule, draft: BookRule, comments: Comments) -> BookRule:
    """Return the `old` rule on the text of `draft`, with a `review` of what changed. `comments` is told what was lost.

    Conditions whose words stand are kept, and those in new words come from the draft. What the old text had too, and
    the person left out, stays out. The logic follows the new wording, unless the person had edited it.
    """
    text, changes = draft.rule_text, _changed_words(old.rule_text, draft.rule_text)
    conditions = {c.id: dataclasses.replace(c, quote=quote) for c in old.conditions if (quote := _standing(c, text))}
    taken = [range(text.index(c.quote), text.index(c.quote) + len(c.quote)) for c in conditions.values()]
    added = [c for c in draft.conditions if not _standing(c, old.rule_text) and not _overlaps(draft, c, taken)]
    for lost in [condition for condition in old.conditions if condition.id not in conditions]:
        how = f"tested by {lost.test.text}" if lost.test else f"asked as “{lost.question}”{', negated' * lost.negated}"
        was = _one_line(f"{lost.id}: “{lost.quote}”, {how}")
        if rewording := _rewording(lost, text, added, taken):
            kept = _retested(lost, rewording) if lost.test else rewording
            conditions[lost.id] = dataclasses.replace(kept, id=lost.id, quote=rewording.quote, extras=lost.extras)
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
    by_wording, old_draft = _drafted_logic(draft, conditions), draft_rule(Passage(old.rule_text, old.question))
    was_by_wording = old_draft and _drafted_logic(
        old_draft.rule, {condition.id: condition for condition in old.conditions}
    )
    if logic is None:
        conditions, logic = {condition.id: condition for condition in draft.conditions}, draft.logic
    elif by_wording and by_wording not in (logic, was_by_wording):
        if was_by_wording == old.logic and set(ids_in(by_wording)) == conditions.keys():
            logic = by_wording
            changes.append("the logic follows the new wording")
        else:
            changes.append(f"your logic is kept, but the wording now gives {logic_yaml(by_wording)}")
    if logic != old.logic:
        comments[None].append(f"# The logic was {logic_yaml(old.logic)}")
    ordered = sorted(conditions.values(), key=lambda condition: text.index(condition.quote))
    extras = {key: value for key, value in old.extras.items() if key != "unused"}
    if "unused" in draft.extras and not old.is_checked:
        extras["unused"] = draft.extras["unused"]
    rule = BookRule(text, old.question, tuple(ordered), logic, old.extras if old.is_checked else extras)
    return flagged(
        rule, f"The text has changed: {'; '.join(changes) or 'only its spacing'}. Check it, then delete this."
    )


def flagged(rule: BookRule, note: str) -> BookRule:
    """Return the rule with `note` added to its `review`, after whatever still awaits a person there."""
    review = rule.review if note in rule.review else f"{rule.review} {note}".strip()
    return dataclasses.replace(rule, extras={**rule.extras, "review": review})


def _retested(lost: Condition, rewording: Condition) -> Condition:
    """A test follows its new limit if that is over the same facts. Otherwise `rules check` names its stale number."""
    new = as_test(rewording)
    return new if new.test and lost.test and new.test.facts == lost.test.facts else lost


def _changed_words(old: str, new: str) -> list[str]:
    before, after = old.split(), new.split()
    edits = [edit for edit in Levenshtein.opcodes(before, after) if edit.tag != "equal"]
    changes = []
    for edit in edits[:_MOST_CHANGES]:
        gone, come = " ".join(before[edit.src_start : edit.src_end]), " ".join(after[edit.dest_start : edit.dest_end])
        was, now = (f"“{textwrap.shorten(words, 60, placeholder='…')}”" for words in (gone, come))
        changes.append(f"{was} became {now}" if gone and come else f"{was} went" if gone else f"{now} was added")
    return changes + [f"{len(edits) - _MOST_CHANGES} more places differ"] * (len(edits) > _MOST_CHANGES)


def _rewording(lost: Condition, text: str, drafted: list[Condition], taken: Sequence[range]) -> Condition | None:
    """The condition in its new words: one of the `drafted`, which is used up, or else the nearest words of `text`."""
    akin = {index: c.quote for index, c in enumerate(drafted) if content_stems(c.quote) & content_stems(lost.quote)}
    if near := process.extractOne(lost.quote, akin, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS):
        return drafted.pop(near[2])
    # A condition that the person found is not in the draft.
    place = fuzz.partial_ratio_alignment(lost.quote, text, score_cutoff=_LEAST_LIKENESS_IN_TEXT)
    words = [span for span in word_spans(text) if place and span[0] < place.dest_end and place.dest_start < span[1]]
    if not words or any(words[0][0] < other.stop and other.start < words[-1][1] for other in taken):
        return None
    span = words[0][0], words[-1][1]
    ((question, is_negated),) = PatternWriter().write([Topic(text, span)])
    return Condition(lost.id, text[slice(*span)], question, bool(is_negated))


def _drafted_logic(draft: BookRule, conditions: dict[str, Condition]) -> Formula | None:
    """The draft's logic under the ids of `conditions`, without what they lack."""

    def id_for(drafted_id: str) -> str | None:
        quote = draft.condition(drafted_id).quote
        alike = [c for c in conditions.values() if c.quote in quote or quote in c.quote]
        return min(alike, key=lambda condition: condition.quote != quote).id if alike else None

    return with_ids(draft.logic, id_for)


def _standing(condition: Condition, text: str) -> str | None:
    """A quote as `text` has it, perhaps retyped. "over 6" is not in "over 65", nor "£1" in "£1,500"."""
    places = (
        span for span in find_quote(text, condition.quote) if not re.match(r"[.,]\d", text[span[1] : span[1] + 2])
    )
    return next((text[start:end] for start, end in places), None)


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
        operator = edited.operator if edited and neighbour in edited.operands and not edited.least else gate.operator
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
