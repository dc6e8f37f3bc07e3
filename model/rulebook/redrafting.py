"""Drafts again after the documents have changed, and keeps what a person has edited."""

import dataclasses
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import yaml
from rapidfuzz import fuzz

from labeling.rulebook.logic import Formula, Gate, ids_in, joined, with_ids
from labeling.rulebook.rules import BookRule, Condition
from model.rulebook.drafting.drafts import Drafter, Passage
from model.rulebook.reading import Entry, Rulebook
from model.rulebook.writing import HEADER, rule_yaml
from model.rulebook.yaml_nodes import comments_in

Comments = dict[str | None, list[str]]
"""By the id of the condition that they stand at. None is for the rule itself."""

_LEAST_LIKENESS = 60
_GONE = "The data no longer has this text. Delete the rule, or delete this line to keep it."


def drafted_yaml(
    passages: Sequence[Passage], drafter: Drafter, earlier: Rulebook | None = None
) -> tuple[str, Counter[str]]:
    """Return a rulebook's text, and how many rules are `new`, `kept`, `changed` and `gone`, or `undecided` sections.

    A rule of `earlier` whose text still stands is copied as it was typed. The others come first, with a `review` key
    that says what happened to them, and then the new rules, the least certain first.
    """
    entries = earlier.entries if earlier else []
    by_text = defaultdict(list)
    for passage in passages:
        by_text[passage.rule_text].append(passage)
    known = {entry.rule.rule_text for entry in entries}
    unclaimed = [text for text in by_text if text not in known]
    chunks, header = _chunks(earlier) if earlier else ([], HEADER)
    parts: dict[str, list[str]] = {"changed": [], "gone": [], "new": [], "kept": []}
    questions = defaultdict(list)
    for entry, (typed, comments) in zip(entries, chunks, strict=True):
        rule = entry.rule
        if rule.rule_text in by_text:
            parts["kept"].append(typed or rule_yaml(rule, comments))
        elif text := _successor(rule, unclaimed, by_text):
            rule = _carried_over(rule, by_text[text][0], drafter, comments)
            parts["changed"].append(rule_yaml(rule, comments))
        else:
            parts["gone"].append(
                rule_yaml(dataclasses.replace(rule, extras={**rule.extras, "review": _GONE}), comments)
            )
        questions[rule.rule_text].append(rule.question)
    fresh = [p for text, group in by_text.items() for p in _not_covered(group, questions[text])]
    drafts = [rule for passage in fresh if (rule := drafter(passage))]
    parts["new"] = [rule_yaml(rule) for rule in sorted(drafts, key=lambda rule: rule.extras["certainty"])]
    counts = Counter({kind: len(texts) for kind, texts in parts.items()}, undecided=len(fresh) - len(drafts))
    return header + "".join(f"\n{text}" for texts in parts.values() for text in texts), counts


def _not_covered(passages: Sequence[Passage], questions: Sequence[str]) -> list[Passage]:
    """The passages of one text that have no rule yet. A rule whose question was reworded still covers one."""
    others = [passage for passage in passages if passage.question not in questions]
    for reworded in set(questions) - {passage.question for passage in passages}:
        if others:
            others.remove(max(others, key=lambda passage: fuzz.ratio(passage.question or "", reworded)))
    return others


def _successor(rule: BookRule, texts: Sequence[str], by_text: dict[str, list[Passage]]) -> str | None:
    """The new text that is most like the rule's old one, or that stands under the same heading of the same file."""

    def likeness(text: str) -> float:
        passage = by_text[text][0]
        is_same_place = passage.source and rule.extras.get("source") == "#".join(
            [passage.source, *passage.headings[-1:]]
        )
        return fuzz.ratio(rule.rule_text.split(), text.split()) + _LEAST_LIKENESS * bool(is_same_place)

    best = max(texts, key=likeness, default=None)
    return best if best and likeness(best) >= _LEAST_LIKENESS else None


def _carried_over(old: BookRule, passage: Passage, drafter: Drafter, comments: Comments) -> BookRule:
    """The old rule on its new text. Conditions whose words stand are kept, and those in new words are drafted."""
    text = passage.rule_text
    draft = drafter(passage._replace(question=old.question))
    assert draft  # A passage with a question always gives a rule.
    conditions = {condition.id: condition for condition in old.conditions if _stands(condition.quote, text)}
    lost = [condition for condition in old.conditions if condition.id not in conditions]
    taken = [range(text.index(c.quote), text.index(c.quote) + len(c.quote)) for c in conditions.values()]
    # What the old text had too, and the person left out or never had, stays out.
    added = [c for c in draft.conditions if not _stands(c.quote, old.rule_text) and not _overlaps(draft, c, taken)]
    renamed, notes = {}, []
    for condition in lost:
        was = f"{condition.id}: “{_one_line(condition.quote)}”, asked as “{_one_line(condition.question)}”"
        heir = max(added, key=lambda new: fuzz.ratio(new.quote, condition.quote), default=None)
        if heir and fuzz.ratio(heir.quote, condition.quote) >= _LEAST_LIKENESS:
            added.remove(heir)
            conditions[condition.id] = dataclasses.replace(heir, id=condition.id, extras=condition.extras)
            renamed[heir.id] = condition.id
            comments[condition.id].append(f"# Was {was}")
        else:
            comments[None] += [f"# Removed {was}", *comments.pop(condition.id, [])]
        notes.append(f"{condition.id} was {'reworded' if condition.id in conditions else 'removed'}")
    logic = with_ids(old.logic, lambda name: name if name in conditions else None)
    for new in draft.conditions:
        kept = (name for name, c in conditions.items() if c.quote in new.quote or new.quote in c.quote)
        renamed.setdefault(new.id, "" if new in added else next(kept, ""))
    for new in added:
        name = renamed[new.id] = next(
            n
            for k in range(999)
            if (n := new.id + "_new" * k) not in {c.id for c in old.conditions} | conditions.keys()
        )
        conditions[name] = dataclasses.replace(new, id=name)
        logic = _with_condition(logic, with_ids(draft.logic, lambda drafted: renamed.get(drafted) or None), name)
        notes.append(f"{name} is new")
    if logic is None:
        conditions, logic = {condition.id: condition for condition in draft.conditions}, draft.logic
    review = f"The text has changed: {'; '.join(notes) or 'every quote still stands'}. Check it, then delete this line."
    ordered = sorted(conditions.values(), key=lambda condition: text.index(condition.quote))
    return BookRule(text, old.question, tuple(ordered), logic, {**old.extras, "review": review})


def _stands(quote: str, text: str) -> bool:
    """ "over 6" does not stand in "over 65", nor "£1" in "£1,500"."""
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


def _chunks(book: Rulebook) -> tuple[list[tuple[str | None, Comments]], str]:
    """Each rule as it was typed, if it can be copied so, with its comments; and the comments that open the file."""
    lines, comments = book.text.split("\n"), dict(comments_in(book.text))
    starts = [_first_line(lines, comments, entry) for entry in book.entries]
    is_list = all(lines[entry.line - 1].startswith("- ") for entry in book.entries)
    is_tied = is_list and any(isinstance(t, yaml.AnchorToken | yaml.DocumentEndToken) for t in yaml.scan(book.text))
    chunks: list[tuple[str | None, Comments]] = []
    for entry, start, end in zip(book.entries, starts, [*starts[1:], len(lines) + 1], strict=False):
        owned: Comments = defaultdict(list)
        for line in (line for line in range(start, end) if line in comments):
            following = next(
                (later for later in range(line, end) if not lines[later - 1].lstrip().startswith("#")), line
            )
            owned[next((name for name, held in entry.condition_lines.items() if following in held), None)].append(
                comments[line]
            )
        typed = "\n".join(lines[start - 1 : end - 1]).rstrip("\n") + "\n"
        chunks.append((typed if is_list and not is_tied and "|+" not in typed else None, owned))
    return chunks, "".join(
        f"{text}\n" for line, text in comments.items() if line < (starts[0] if starts else len(lines) + 1)
    )


def _first_line(lines: Sequence[str], comments: dict[int, str], entry: Entry) -> int:
    """A rule's comments stand right above it."""
    line = entry.line
    while line - 1 in comments and lines[line - 2].lstrip().startswith("#"):
        line -= 1
    return line
