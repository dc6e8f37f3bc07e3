"""Compares the limits in a question with those in its unit: "over 75" with "62 or older"."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from labeling.alignment.relations.links import NOTHING, SAME, Link, agreed, chain, denial
from labeling.quantities import Quantity, Range, find_quantities, implies, same_value
from labeling.rule import Rule
from segmenter.units import Span

_REACHED = re.compile(r"\b(?:turn(?:ed|s)?|birthday)\b", re.IGNORECASE)
_RECENT = re.compile(r"\b(?:within|the (?:last|past|next))\b", re.IGNORECASE)
"""These do not say on which side their last moment falls."""
_ONE_OF_SEVERAL = re.compile(
    r"(?<!\bare )(?<!\bare you )(?<!\bbe )(?<!\bis )(?<!re )\b(?:an?|any) (?:\w+ ){1,3}$", re.I
)


class Limits(NamedTuple):
    """What is left to compare of a question, once its limits have been."""

    question: str
    """With the unit's limits in place of its own."""
    link: Link
    """From the limits that were asked to the unit's, leaving out any negation of their clauses."""
    compared: Sequence[Quantity]
    """The unit's quantities that the question has a match for."""


def compare_limits(rule: Rule, question: str, stated_span: Span, unit_index: int) -> Limits:
    """Pair each quantity of the question with one in `stated_span`, which is all or part of a unit."""
    asked = find_quantities(question)
    stated = find_quantities(rule.text, *stated_span) if asked else []
    if not stated:
        return Limits(question, SAME, [])
    sentence = rule.sentences[rule.sentence_at(stated_span[0])]
    around = [
        quantity
        for span in [*rule.lead_ins(unit_index), (sentence.start, sentence.end)]
        for quantity in find_quantities(rule.text, *span)
    ]
    copied = [limit for limit in stated if any(same_value(limit, quantity) for quantity in asked)]
    links, compared, reworded = [], [], question
    for quantity in reversed(asked):
        matches = [limit for limit in copied if same_value(limit, quantity)]
        if not matches and not any(same_value(limit, quantity) for limit in around):
            free = [limit for limit in stated if limit not in copied]
            matches = [limit for limit in free if can_compare(quantity, limit)]
            # One of two ages, or an hourly wage against a weekly one, would take a guess.
            if len(matches) > 1 or (not matches and any(_are_rivals(quantity, limit, copied) for limit in free)):
                return Limits(question, NOTHING, [])
        if not matches:
            continue
        link, limit = max(
            ((_link(question, quantity, rule.text, limit), limit) for limit in matches),
            key=lambda pair: (pair[0] == SAME, len(pair[0])),
        )
        compared.append(limit)
        if link != SAME or (quantity.range.direction and limit.range.direction):
            links.append(link)
            start, end = quantity.phrase[0], _end_in_full(question, quantity)
            reworded = reworded[:start] + _in_full(rule.text, limit) + reworded[end:]
    return Limits(reworded, _together(links), compared)


def _end_in_full(text: str, quantity: Quantity) -> int:
    """Where a limit ends, with what it counts and its period."""
    rest = re.match(rf"(?: {re.escape(quantity.unit)}\b)?(?: \w+ {quantity.per or '$'}\b)?", text[quantity.phrase[1] :])
    return quantity.phrase[1] + (rest.end() if rest else 0)


def _in_full(text: str, limit: Quantity) -> str:
    """A limit's words, with what it counts and its period, which may stand apart: "16 hours or more a week"."""
    words = text[slice(*limit.phrase)]
    noun = f" {limit.unit}" if limit.dimension == "number" and limit.unit not in words.lower() else ""
    return words + noun + (f" a {limit.per}" if limit.per not in words.lower() else "")


def _together(links: Sequence[Link]) -> Link:
    """Limits that must all hold. Missing one misses the whole, and meeting one says nothing of the others."""
    if len(links) < 2:
        return chain(*links)
    misses = {True: False} if any(link.get(True) is False for link in links) else {}
    return {**agreed(SAME, *links), **misses}


def _are_rivals(asked: Quantity, stated: Quantity, copied: Sequence[Quantity]) -> bool:
    """Whether a limit that was asked stands in the place of one that it cannot be compared with."""
    is_same_kind = asked.dimension == stated.dimension != "number"
    return bool(asked.range.direction) and (is_same_kind or (bool(stated.range.direction) and not copied))


def can_compare(asked: Quantity, stated: Quantity) -> bool:
    """Whether two quantities measure in one way, as any two ages do."""
    return bool(implies(asked._replace(negated=False), stated._replace(range=Range(), negated=False)))


def _link(question: str, asked: Quantity, text: str, stated: Quantity) -> Link:
    if {asked.dimension, stated.dimension} == {"age", "duration"}:
        words, duration = (question, asked) if asked.dimension == "duration" else (text, stated)
        if words.endswith("for ", 0, duration.phrase[0]):
            return NOTHING
    is_bare = [not _is_compared(quantity) for quantity in (asked, stated)]
    if same_value(asked, stated) and any(is_bare):
        other = stated if is_bare[0] else asked
        # "For 3 years" repeats "for at least 3 years", and "by 5 May" repeats "5 May".
        if not _is_compared(other) or other.range.direction > 0 or other.dimension != "age":
            return SAME
    directions = asked.range.direction * stated.range.direction
    phrases = question[slice(*asked.phrase)], text[slice(*stated.phrase)]
    if directions and same_value(asked, stated) and any(map(_RECENT.search, phrases)):
        return denial(directions < 0)
    is_age = "age" in (asked.dimension, stated.dimension)
    is_whole = is_age or (asked.dimension == stated.dimension == "number" and bool(asked.unit or stated.unit))
    link = agreed(
        *(
            _implications(first, second)
            for first in _readings(question, asked, is_age, is_whole)
            for second in _readings(text, stated, is_age, is_whole)
        )
    )
    # Someone with a child over 18 may have a child under 16 too.
    is_one_of_several = is_age and _ONE_OF_SEVERAL.search(text, max(0, stated.phrase[0] - 60), stated.phrase[0])
    return agreed(link, SAME) if is_one_of_several else link


def _is_compared(quantity: Quantity) -> bool:
    return bool(quantity.range.direction) or len(quantity.values) > 1


def _readings(text: str, quantity: Quantity, is_age: bool, is_whole: bool) -> list[Quantity]:
    """A bare count or duration may be meant as a minimum. Ages and counts are whole: "over 61" is "62 or older"."""
    ranges = [quantity.range]
    if not _is_compared(quantity):
        if is_age and _REACHED.search(text, max(0, quantity.start - 12), quantity.end):
            ranges = [Range(low=quantity.range.low)]
        elif not is_age and quantity.dimension in ("duration", "number"):
            ranges.append(Range(low=quantity.range.low))
    if is_whole and all(float(value).is_integer() for value in quantity.values):
        ranges = list(map(_in_whole_steps, ranges))
    return [quantity._replace(range=extent, negated=False) for extent in ranges]


def _in_whole_steps(extent: Range) -> Range:
    """Someone is 61 until the day that they are 62."""
    low, high = extent.low + (not extent.includes_low), extent.high + extent.includes_high
    return Range(low, high, includes_high=math.isinf(high))


def _implications(asked: Quantity, stated: Quantity) -> Link:
    truths = {answer: implies(asked._replace(negated=not answer), stated) for answer in (True, False)}
    return {answer: truth for answer, truth in truths.items() if truth is not None}
