"""Drafts again after the documents have changed, and keeps what a person has edited."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from labeling.rulebook.carrying_over import carried_over, flagged
from labeling.rulebook.drafting.drafts import Draft, Drafter, Passage, source_of
from labeling.rulebook.drafting.numeric import PEOPLE
from labeling.rulebook.facts.fact import Fact, Table
from labeling.rulebook.facts.terms import Term, terms_in
from labeling.rulebook.file.reading import Rulebook
from labeling.rulebook.file.typed import TypedBook, typed_book
from labeling.rulebook.file.writing import HEADER, names_yaml, rule_yaml
from labeling.rulebook.rules import BookRule
from labeling.rulebook.successors import has_moved, successors

_LEAST_LIKENESS = 45
"""How alike, in percent, a reworded question is to the one that it was drafted as."""
_GONE = "The data no longer has this text. Delete the rule, or delete this line to keep it."
_MOVED = "The text has moved to another place. Check that it still answers the question, then delete this."
_SHARED = "Another rule has this question, and each text may be only part of the answer. Check both, then delete this."


class Drafted(NamedTuple):
    """A rulebook's text, how many rules are `new`, `kept`, `changed` and `gone`, and the sections that gave none."""

    text: str
    counts: Counter[str]
    undecided: list[Passage]


def drafted_yaml(passages: Sequence[Passage], drafter: Drafter, earlier: Rulebook | None = None) -> Drafted:
    """Return the rulebook for these passages.

    A rule of `earlier` that still stands is copied as it was typed. The others come first, with a `review` key
    that says what happened to them, and then the new rules, the least certain first.
    """
    entries = earlier.entries if earlier else []
    by_text = defaultdict(list)
    for passage in passages:
        by_text[passage.rule_text].append(passage)
    known = {entry.rule.rule_text for entry in entries}
    outdated = [entry.rule for entry in entries if entry.rule.rule_text not in by_text]
    became = successors(outdated, [p for text, group in by_text.items() if text not in known for p in group])
    book = typed_book(earlier) if earlier else TypedBook(HEADER)
    parts: dict[str, list[str]] = {"changed": [], "gone": [], "new": [], "kept": []}
    questions = defaultdict(list)
    for entry, (typed, comments) in zip(entries, book.rules, strict=True):
        rule = entry.rule
        standing = by_text.get(rule.rule_text)
        if standing and has_moved(rule, standing[0], passages):
            parts["changed"].append(rule_yaml(flagged(_placed(rule, standing[0]), _MOVED), comments))
        elif standing:
            parts["kept"].append(typed or rule_yaml(rule, comments))
        elif successor := became.get(rule):
            # With a question, only a dry run's drafter gives no rule.
            draft = drafter(successor._replace(question=rule.question))
            rule = carried_over(_placed(rule, successor), draft.rule if draft else rule, comments)
            parts["changed"].append(rule_yaml(rule, comments))
        else:
            parts["gone"].append(rule_yaml(flagged(rule, _GONE), comments))
        questions[rule.rule_text].append(rule.question)
    fresh = [p for text, group in by_text.items() for p in _not_covered(group, questions[text])]
    found = {passage: drafter(passage) for passage in fresh}
    drafts = _with_shared_facts({passage: draft for passage, draft in found.items() if draft}, earlier)
    # A section that was split off would otherwise answer, unchecked, in place of the rule that a person wrote.
    asked = {entry.rule.question for entry in entries}
    drafts = [flagged(d, _SHARED) if "source" in d.extras and d.question in asked else d for d in drafts]
    parts["new"] = [rule_yaml(rule) for rule in sorted(drafts, key=lambda rule: rule.extras["certainty"])]
    book = book if earlier else TypedBook(HEADER + (names := names_yaml(drafts)), indent=2 * bool(names))
    return Drafted(
        book.with_rules(text for texts in parts.values() for text in texts),
        Counter({kind: len(texts) for kind, texts in parts.items()}),
        [passage for passage, draft in found.items() if not draft],
    )


def _with_shared_facts(drafts: Mapping[Passage, Draft], earlier: Rulebook | None) -> list[BookRule]:
    """A section's draft has its tests, unless a name would mean two things, or is not in the `earlier` rulebook.

    A record's keeps its questions, since the dialogues that it is for ask those. So do all, if no fact is shared and
    there is no table: then a yes-or-no question does as well, and asks less of a person.
    """
    facts = [fact for draft in drafts.values() for fact in draft.with_tests.facts]
    if not earlier and len(set(facts)) == len(facts) and PEOPLE not in facts:
        return [draft.rule for draft in drafts.values()]
    names: dict[str, Term] = dict(earlier.facts) if earlier else {}
    rules = []
    for passage, draft in drafts.items():
        terms = (term for test in draft.with_tests.tests.values() for term in terms_in(test.term))
        own: dict[str, Term] = {term.name: term for term in terms if isinstance(term, Fact | Table)}
        fits = not passage.question and all(names.get(name, None if earlier else t) == t for name, t in own.items())
        names |= own if fits else {}
        rules.append(draft.with_tests if fits else draft.rule)
    return rules


def _placed(rule: BookRule, passage: Passage) -> BookRule:
    return dataclasses.replace(rule, extras={**rule.extras, **source_of(passage)})


def _not_covered(passages: Sequence[Passage], questions: Sequence[str]) -> list[Passage]:
    """The passages of one text that have no rule yet. A rule whose question was reworded still covers one."""
    others = [passage for passage in passages if passage.question not in questions]
    for reworded in set(questions) - {passage.question for passage in passages}:
        # A section has no question of its own, so any rule on its text covers it.
        likeness = {p: fuzz.ratio(p.question, reworded) if p.question else 100 for p in others}
        if max(likeness.values(), default=0) >= _LEAST_LIKENESS:
            others.remove(max(others, key=likeness.__getitem__))
    return others
