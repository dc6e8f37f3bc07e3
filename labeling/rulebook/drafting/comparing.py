"""Whether a draft's logic is that of a checked rule on the same text."""

import itertools
import random

from labeling.rulebook.logic import verdict
from labeling.rulebook.rules import BookRule, Condition
from segmenter.english.negations import negations
from segmenter.english.words import words_of

_MOST_WORLDS = 512


def is_right(draft: BookRule, checked: BookRule) -> bool:
    """Return whether the draft gives the checked rule's verdict, whichever of the checked conditions hold.

    A drafted condition stands for those whose words it shares. Several are tried only where they agree.
    """
    stands_for = {own.id: _counterparts(draft, own, checked) for own in draft.conditions}
    ids, generator = [condition.id for condition in checked.conditions], random.Random(0)
    worlds = list(itertools.islice(itertools.product((True, False), repeat=len(ids)), _MOST_WORLDS + 1))
    if len(worlds) > _MOST_WORLDS:
        shares = (generator.random() for _ in range(_MOST_WORLDS))
        worlds = [tuple(generator.random() < share for _ in ids) for share in shares]
    for world in (dict(zip(ids, truths, strict=True)) for truths in worlds):
        found = {
            name: {world[other] != flips for other, flips in others.items()} for name, others in stands_for.items()
        }
        known = {name: next(iter(truths)) for name, truths in found.items() if len(truths) == 1}
        if all(len(truths) < 2 for truths in found.values()) and verdict(draft.logic, known) != verdict(
            checked.logic, world
        ):
            return False
    return True


def _counterparts(draft: BookRule, own: Condition, checked: BookRule) -> dict[str, bool]:
    """By id, whether each says the opposite, as "a student" does of "not a student"."""
    start, end = draft.span_of(own)
    shared = [c for c in checked.conditions if start < checked.span_of(c)[1] and checked.span_of(c)[0] < end]

    def is_opposite(other: Condition) -> bool:
        before = draft.rule_text[slice(*sorted((start, checked.span_of(other)[0])))]
        return len(shared) == 1 and len(before.split()) < 5 and negations(words_of(before)) % 2 == 1

    return {other.id: is_opposite(other) for other in shared}
