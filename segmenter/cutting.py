"""Rule text in, units out."""

import bisect
import itertools
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from clausewise.errors import ClausewiseError, shorten
from segmenter.conditions import paper_conditions, split_conditions
from segmenter.english.cleaning import original_spans, plain_copy
from segmenter.layout import Sentence, sentences
from segmenter.rules import rule_edus
from segmenter.units import Span, Unit, trim, word_spans, words_in

EduFinder = Callable[[Sequence[Sequence[str]]], list[list[int]]]
"""For each sentence's words, the 0-based words that begin an EDU. A `PointerSegmenter` is one."""

_CONDITION_RULES = {"split": split_conditions, "paper": paper_conditions}
_LINK = re.compile(r"\[[^][\n]{1,120}\](?=\()")
_REST_OF_WORD = re.compile(r"(?<=\w)\w*|")


def segment(text: str, edus: EduFinder | None = rule_edus, conditions: str = "split") -> list[Unit]:
    """Cut a rule text into units, in order. Each of its words lies in exactly one.

    `edus` cuts each sentence into elementary discourse units (EDUs), roughly clauses. With None, the units are the
    sentences. `conditions` says which of those cuts to keep: `split` aims at one condition a unit, and `paper` follows
    DISCERN, which cuts no sentence of a text that has bullets.
    """
    if conditions not in _CONDITION_RULES:
        raise ClausewiseError(f"conditions should be 'split' or 'paper', not {conditions!r}.")
    parts = sentences(text)
    if edus is None or (conditions == "paper" and any(part.kind == "bullet" for part in parts)):
        return [Unit(part.start, part.end, part.kind, index) for index, part in enumerate(parts)]
    copy = plain_copy(text)
    bodies = [copy.copied(part.body, part.end) if part.kind != "title" else (0, 0) for part in parts]
    words = [words_in(copy.text[start:end]) for start, end in bodies]
    # A link's words are one name, whatever commas they hold.
    in_links = {offset for link in _LINK.finditer(text) for offset in range(link.start() + 2, link.end())}
    units = []
    for index, (part, starts) in enumerate(zip(parts, edus(words), strict=True)):
        firsts = _CONDITION_RULES[conditions](words[index], starts)[1:] if words[index] else []
        if not firsts:
            units.append(Unit(part.start, part.end, part.kind, index))
            continue
        spans = word_spans(copy.text, *bodies[index])
        # Only at white space, so that "and/or" and "non-resident" stay whole.
        cuts = [first for first in firsts if copy.text[spans[first][0] - 1].isspace()]
        cuts = [first for first in cuts if copy.original(*spans[first])[0] not in in_links]
        bounds = itertools.pairwise([0, *cuts, len(spans)]) if cuts else ()
        pieces = [(spans[first][0], spans[last - 1][1]) for first, last in bounds]
        placed = original_spans(text, pieces, (part.start, part.end))
        units += [Unit(start, end, part.kind, index) for start, end in placed if start < end]
    return units


def segment_many(
    texts: Sequence[str], edus: EduFinder | None = rule_edus, conditions: str = "split"
) -> list[list[Unit]]:
    """`segment` for each text. `edus` is called once, on the distinct sentences, which suits a network."""
    if edus is None or edus is rule_edus:
        return [segment(text, edus, conditions) for text in texts]
    distinct_sentences: dict[tuple[str, ...], None] = {}

    def collect(sentences: Sequence[Sequence[str]]) -> list[list[int]]:
        distinct_sentences.update(dict.fromkeys(map(tuple, sentences)))
        return [[0] for _ in sentences]

    for text in texts:
        segment(text, collect, conditions)
    edu_starts = dict(zip(distinct_sentences, edus(list(distinct_sentences)), strict=True))
    return [
        segment(text, lambda sentences: [edu_starts[tuple(words)] for words in sentences], conditions) for text in texts
    ]


def units_from_offsets(text: str, offsets: Iterable[Any]) -> list[Unit]:
    """Turn your `(start, end)` pairs into a rule text's units, or raise `ClausewiseError` if they are unsound.

    Pairs may not overlap or leave the text. An offset inside a word moves to the word's end. Words that no pair holds
    become units too, so that none is lost.
    """
    parts = sentences(text)
    spans: list[Span] = []
    covered = 0
    for start, end in [*_checked(text, offsets), (len(text), len(text))]:
        start, end = (_past_word(text, offset) for offset in (start, end))
        spans += _uncovered(text, parts, covered, start)
        spans.append(trim(text, start, end))
        covered = end
    spans = [(start, end) for start, end in spans if start < end] or [(part.start, part.end) for part in parts]
    sentence_indices = [bisect.bisect_right(parts, start, key=lambda part: part.start) - 1 for start, _ in spans]
    return [
        Unit(start, end, parts[index].kind, index) for (start, end), index in zip(spans, sentence_indices, strict=True)
    ]


def _past_word(text: str, offset: int) -> int:
    rest = _REST_OF_WORD.match(text, offset)
    return rest.end() if rest else offset


def _uncovered(text: str, parts: Sequence[Sentence], start: int, end: int) -> list[Span]:
    if not re.search(r"\w", text[start:end]):
        return []
    pieces = [trim(text, max(start, p.start), min(end, p.end)) for p in parts if p.start < end and p.end > start]
    return [piece for piece in pieces if re.search(r"\w", text[slice(*piece)])]


def _checked(text: str, offsets: Iterable[Any]) -> list[Span]:
    try:
        spans = sorted((operator.index(item[0]), operator.index(item[1])) for item in offsets)
    except (TypeError, IndexError, KeyError):
        raise ClausewiseError(f"Units should be (start, end) pairs of integers, not {shorten(offsets)}.") from None
    for start, end in spans:
        if not 0 <= start <= end <= len(text):
            raise ClausewiseError(f"The unit ({start}, {end}) does not fit a text of {len(text)} characters.")
    spans = [(start, end) for start, end in spans if start < end]
    for first, second in itertools.pairwise(spans):
        if second[0] < first[1]:
            raise ClausewiseError(f"The units {first} and {second} overlap.")
    return spans
