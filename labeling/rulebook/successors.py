"""Tells which new text is an old one after a change. A wrong match would put a question on another subject's rule."""

import itertools
import re
from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz

from labeling.rulebook.drafting.drafts import Passage, source_of
from labeling.rulebook.drafting.outcomes import subject_stems
from labeling.rulebook.rules import BookRule
from segmenter.english.words import content_stems

_LEAST_LIKENESS, _LEAST_IN_PLACE = 60, 25
"""The percentage of words that two texts must share; and if they stand under one heading of one file."""
_ON_ANY_SCHEME = frozenset("elig qualifi entitl claim receiv".split())


def successors(rules: Sequence[BookRule], new_passages: Sequence[Passage]) -> dict[BookRule, Passage]:
    """Return the passage that each rule's text has become, if any. Each text pairs once, the likeliest first."""
    pairs = [
        (likeness, rule, passage)
        for rule, passage in itertools.product(rules, new_passages)
        if (likeness := _likeness(rule, passage))
    ]
    found: dict[BookRule, Passage] = {}
    became: dict[str, str] = {}
    was: dict[str, str] = {}
    for _, rule, passage in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        old, new = rule.rule_text, passage.rule_text
        if rule not in found and (became.get(old, new), was.get(new, old)) == (new, old):
            found[rule], became[old], was[new] = passage, new, old
    return found


def has_moved(rule: BookRule, passage: Passage, passages: Iterable[Passage]) -> bool:
    """Whether the rule's text, unchanged in `passage`, has left its subject behind, or its place to another text."""
    if not passage.source or _is_in_place(rule, passage):
        return False
    return not _subject(rule) <= _stems(passage) or any(_is_in_place(rule, other) for other in passages)


def _likeness(rule: BookRule, passage: Passage) -> float:
    """0 unless the passage may be the rule's: it has most of its words or its place, and still names its subject."""
    is_in_place = _is_in_place(rule, passage)
    likeness = fuzz.ratio(rule.rule_text.split(), passage.rule_text.split())
    if likeness < (_LEAST_IN_PLACE if is_in_place else _LEAST_LIKENESS):
        return 0
    subject = _subject(rule)
    # With no subject, as in "Can I apply?", only its headings or its place tell one scheme's text from another's.
    if not subject and rule.extras.get("source") and passage.source:
        headings = re.findall(r"(?m)^#+ (.+)", rule.rule_text)
        subject = _topics(" ".join(headings[1:] if is_in_place else headings))  # In place, the title may change.
        if not subject and not is_in_place:
            return 0
    return likeness + 100 * (is_in_place or passage.question == rule.question) if subject <= _stems(passage) else 0


def _is_in_place(rule: BookRule, passage: Passage) -> bool:
    return bool(passage.source) and rule.extras.get("source") == source_of(passage)["source"]


def _subject(rule: BookRule) -> set[str]:
    """What the question is about, in words that its text or its place has too."""
    return _topics(rule.question) & content_stems(f"{rule.rule_text} {rule.extras.get('source', '')}")


def _topics(text: str) -> set[str]:
    return subject_stems(text) - _ON_ANY_SCHEME


def _stems(passage: Passage) -> set[str]:
    return content_stems(" ".join([passage.rule_text, *passage.headings, passage.source or ""]))
