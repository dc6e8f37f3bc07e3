"""Tells which new text is an old one after a change. A wrong match would put a question on another subject's rule."""

import itertools
from collections.abc import Mapping, Sequence

from rapidfuzz import fuzz

from labeling.rulebook.drafting.drafts import Passage, source_of
from labeling.rulebook.drafting.outcomes import subject_stems
from labeling.rulebook.rules import BookRule
from segmenter.english.words import content_stems

_LEAST_LIKENESS, _LEAST_IN_PLACE = 60, 25
"""The percentage of words that two texts must share; and if they stand under one heading of one file."""
_ON_ANY_SCHEME = frozenset("elig qualifi entitl claim receiv".split())


def successors(rules: Sequence[BookRule], new_texts: Mapping[str, Sequence[Passage]]) -> dict[BookRule, Passage]:
    """Return the passage that each rule's text has become, if any. Each text pairs once, the likeliest first."""
    pairs = [
        (likeness, rule, passage)
        for rule, passage in itertools.product(rules, itertools.chain.from_iterable(new_texts.values()))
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


def _likeness(rule: BookRule, passage: Passage) -> float:
    """0 unless the passage may be the rule's: it has most of its words or its place, and still names its subject."""
    source, place = rule.extras.get("source"), source_of(passage).get("source")
    is_in_place = bool(place) and source == place
    likeness = fuzz.ratio(rule.rule_text.split(), passage.rule_text.split())
    if likeness < (_LEAST_IN_PLACE if is_in_place else _LEAST_LIKENESS):
        return 0
    subject = (subject_stems(rule.question) - _ON_ANY_SCHEME) & content_stems(f"{rule.rule_text} {source or ''}")
    if not subject <= content_stems(" ".join([passage.rule_text, *passage.headings, passage.source or ""])):
        return 0
    # With no subject, as in "Can I apply?", only its place tells one scheme's text from another's.
    if not subject and source and place and not is_in_place:
        return 0
    return likeness + 100 * (is_in_place or passage.question == rule.question)
