"""Drafts again after the documents have changed, and keeps what a person has edited."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Sequence

from rapidfuzz import fuzz

from labeling.rulebook.carrying_over import carried_over
from labeling.rulebook.drafting.drafts import Drafter, Passage
from labeling.rulebook.file.reading import Rulebook
from labeling.rulebook.file.typed import typed_rules
from labeling.rulebook.file.writing import HEADER, rule_yaml
from labeling.rulebook.rules import BookRule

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
    chunks, header = typed_rules(earlier) if earlier else ([], HEADER)
    parts: dict[str, list[str]] = {"changed": [], "gone": [], "new": [], "kept": []}
    questions = defaultdict(list)
    for entry, (typed, comments) in zip(entries, chunks, strict=True):
        rule = entry.rule
        if rule.rule_text in by_text:
            parts["kept"].append(typed or rule_yaml(rule, comments))
        elif text := _successor(rule, unclaimed, by_text):
            rule = carried_over(
                rule, drafter(Passage(text, rule.question, units=by_text[text][0].units)) or rule, comments
            )
            parts["changed"].append(rule_yaml(rule, comments))
        else:
            parts["gone"].append(
                rule_yaml(dataclasses.replace(rule, extras={**rule.extras, "review": _GONE}), comments)
            )
        questions[rule.rule_text].append(rule.question)
    fresh = [p for text, group in by_text.items() for p in _not_covered(group, questions[text])]
    drafts = list(filter(None, map(drafter, fresh)))
    parts["new"] = [rule_yaml(rule) for rule in sorted(drafts, key=lambda rule: rule.extras["certainty"])]
    counts = Counter({kind: len(texts) for kind, texts in parts.items()} | {"undecided": len(fresh) - len(drafts)})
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
