"""Combines the labeling functions' votes into one span."""

import bisect
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from labeling.alignment.functions.case import Case
from labeling.alignment.records import Vote
from segmenter.english.lexicon import SUBJECTS
from segmenter.english.words import Word
from segmenter.units import Span

_CONNECTIVES = frozenset({"if", "unless", "and", "or", "but", "that", "which", "who", "when", "must", "should"})
_SUBJECTS = SUBJECTS - {"i", "there"} | {"are", "is", "be"}
_OPENERS = _CONNECTIVES | _SUBJECTS
_ARTICLES = frozenset({"a", "an", "the", "your", "their", "its", "not", "no", "never", "non", "-", "£", "$", "€"})


class Candidate(NamedTuple):
    """A place in the rule text that at least one labeling function voted for."""

    span: Span
    support: float
    """The weight of the votes for this place."""


def agree(first: Span, second: Span) -> bool:
    """Whether two spans point at one place: half of the shorter lies in the other."""
    shared = min(first[1], second[1]) - max(first[0], second[0])
    return shared > 0 and 2 * shared >= min(first[1] - first[0], second[1] - second[0])


def candidates(case: Case, votes: Sequence[Vote], weights: Mapping[str, float]) -> list[Candidate]:
    """Group the votes that `agree` into candidates, the one with most weight first.

    `weights` is by function name. A vote that it leaves out does not count.
    """
    cast = [(vote.span, weights[vote.function]) for vote in votes if vote.span and vote.function in weights]
    ranked = []
    while cast:
        centres = dict.fromkeys(span for span, _ in cast)
        groups = [[(span, weight) for span, weight in cast if span == at or agree(span, at)] for at in centres]
        group = max(groups, key=lambda members: sum(weight for _, weight in members))
        ranked.append(Candidate(_merge(case, group), sum(weight for _, weight in group)))
        cast = [member for member in cast if member not in group]
    return ranked


def _merge(case: Case, group: Sequence[tuple[Span, float]]) -> Span:
    """The words that half of the votes' weight covers."""
    spans = [span for span, _ in group]
    if len(set(spans)) == 1:
        return spans[0]
    words = case.rule.words_in((min(start for start, _ in spans), max(end for _, end in spans)))
    support = [0.0] * len(words)
    starts = [word.start for word in words]
    for (start, end), weight in group:
        for index in range(bisect.bisect_left(starts, start), bisect.bisect_left(starts, end)):
            support[index] += weight
    needed = min(max(support, default=0), sum(weight for _, weight in group) / 2)
    kept = [word for word, weight in zip(words, support, strict=True) if weight >= needed and not word.is_punctuation]
    return (kept[0].start, kept[-1].end) if kept else spans[0]


def narrow(case: Case, span: Span, distinctive_span: Span | None) -> Span:
    """Cut a span over several units down to those that `distinctive_span`, the vote of `own_words`, touches.

    The other units hold words that all the dialogue's questions share, so they are not what this one asks about.
    """
    if distinctive_span is None or not agree(span, distinctive_span) or len(case.rule.units_in(span)) < 2:
        return span
    units = [case.rule.units[index] for index in case.rule.units_in(distinctive_span)]
    return (max(span[0], units[0].start), min(span[1], units[-1].end)) if units else span


def without_other_items(case: Case, span: Span) -> Span:
    """Drop from the ends of a span the list items that the question does not ask about.

    For "Do you own a boat?", the span "own a car, a boat" takes in the car only to reach the verb, and becomes "a
    boat".
    """
    parts = [case.rule.shared(span, index) for index in case.rule.units_in(span)]
    if parts == [span]:
        return span
    asked = [[word.stem in case.content for word in case.rule.words_in(part) if word.is_content] for part in parts]
    items = []
    for index, (part, marks) in enumerate(zip(parts, asked, strict=True)):
        # A list's first item ends its unit, after the shared words, and its last item begins one.
        inner_edge = marks[-1:] if index == 0 else marks[:1] if index == len(parts) - 1 else []
        if marks and sum(marks) / len(marks) >= (0.5 if all(inner_edge) else 0.75):
            items.append(part)
    return (items[0][0], items[-1][1]) if items else span


def tidy(case: Case, span: Span) -> Span:
    """Make a span read as a phrase: no connective or bare pronoun at its ends, and its article or "not" inside."""
    sentence = case.rule.sentence_words[case.rule.sentence_at(span[0])]
    inside = [index for index, word in enumerate(sentence) if span[0] <= word.start < span[1]]
    if not any(sentence[index].is_content for index in inside) or span[1] > sentence[-1].end:
        return span
    first, last = inside[0], inside[-1]
    while sentence[first].is_punctuation or sentence[first].form in _OPENERS:
        first += 1
    while not sentence[last].is_content and not _ends_question(case, sentence[last]):
        last -= 1
    while first and sentence[first - 1].form in _ARTICLES and not _is_dash(sentence, first - 1):
        first -= 1
    while first and sentence[first - 1].end == sentence[first].start and not sentence[first - 1].is_punctuation:
        first -= 1
    opened = sum((word.form == "(") - (word.form == ")") for word in sentence[first : last + 1])
    if last + 1 < len(sentence) and sentence[last + 1].form in (("%", ")") if opened > 0 else ("%",)):
        last += 1
    return sentence[first].start, sentence[last].end


def _ends_question(case: Case, word: Word) -> bool:
    return not word.is_punctuation and word.form in {asked.form for asked in case.words[-2:]} - _CONNECTIVES


def _is_dash(sentence: Sequence[Word], index: int) -> bool:
    return sentence[index].form == "-" and sentence[index].end < sentence[index + 1].start
