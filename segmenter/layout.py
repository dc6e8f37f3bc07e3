"""A rule text's titles, bullets and sentences."""

import functools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from segmenter.units import Span, trim

_TITLE = re.compile(r"#{1,6}(?!\d)\s*")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
# A row of a Markdown table counts as a bullet.
_BULLET = re.compile(r"(?:\*+|[-+–—])\s+|[•◦▪‣·●○■|]\s*|\*(?=[^\s*][^*]*$)")
_NUMBER = re.compile(r"(?:\(?(?:\d{1,3}|[a-z]|[ivx]{1,5})\)|\d{1,3}(?:\.\d{1,3})*\.|\d{1,3}(?:\.\d{1,3})+|[a-z]\.)\s+")
_ABBREVIATIONS = (
    "e.g i.e eg ie u.s u.k u.s.a u.s.c e.u d.c a.m p.m ph.d c.f.r s ss sec sect art para paras reg regs sch ch cl "
    "pt pp p no nos vol fig approx dept govt inc ltd co corp mr mrs ms dr prof st jr sr vs v cf incl min max "
    "jan feb apr jun jul aug sep sept oct nov dec"
)


class Sentence(NamedTuple):
    """A title, or one sentence of a list item or paragraph, as offsets into the text."""

    start: int
    end: int
    kind: str
    """`title`, `bullet` or `clause`."""
    body: int
    """Where the words begin, after any `#`, bullet or item number."""


def sentences(text: str) -> list[Sentence]:
    """Cut a text into titles and sentences, in order. Each character but white space lies in exactly one."""
    parts = []
    for block in _blocks(text):
        if block.kind == "title" or block.body >= block.end:
            parts.append(block)
            continue
        for start, end in sentence_spans(text, block.body, block.end):
            parts.append(Sentence(block.start if start == block.body else start, end, block.kind, start))
    return parts


def sentence_spans(text: str, start: int, end: int) -> list[Span]:
    """The (start, end) of each sentence in the paragraph `text[start:end]`."""
    paragraph = text[start:end]
    cuts = [0]
    # Most paragraphs have no stop inside, and then need neither NLTK nor its import.
    if re.search(r"[.?!]\S*\s+\S", paragraph):
        for cut, _ in _punkt().span_tokenize(paragraph.translate(_STRAIGHT_QUOTES)):
            if cut and paragraph[cut - 1].isspace() and not paragraph[cut].islower():
                cuts.append(cut)
    return [trim(text, start + a, start + b) for a, b in zip(cuts, [*cuts[1:], len(paragraph)], strict=True)]


_STRAIGHT_QUOTES = str.maketrans("‘’“”\xa0", "''\"\" ")


@functools.cache
def _punkt() -> Any:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    parameters.sent_starters = {"you", "if", "the", "this", "it", "they", "we", "to"}
    return PunktSentenceTokenizer(parameters)


def _blocks(text: str) -> Iterator[Sentence]:
    """Titles, list items and paragraphs. A hard-wrapped line belongs to the block above it."""
    block: Sentence | None = None
    previous, is_listing = "", False
    width = min(70, max(40, *map(len, text.split("\n"))))
    for match in re.finditer(r"^.*$", text, re.MULTILINE):
        start, end = trim(text, *match.span())
        line = text[start:end]
        is_listing = bool(line) and (is_listing or previous.endswith(":"))
        # A line that had room for the word below it was not wrapped: it is a heading, or an item that lost its bullet.
        had_room = bool(line) and len(previous) + len(line.split()[0]) < 0.7 * width and start == match.start()
        stands_alone = had_room and (is_listing or (line[0].isupper() and not previous.endswith(",")))
        if block and block.kind == "clause" and _UNDERLINE.fullmatch(line):
            yield block._replace(end=end, kind="title")
            block = None
        elif block and line and not stands_alone and _continues(block, previous, line):
            block = block._replace(end=end)
        else:
            if block:
                yield block
            block = _open_block(line, start, end, is_listing and len(line) < 0.7 * width) if line else None
        previous = line
    if block:
        yield block


def _open_block(line: str, start: int, end: int, is_item: bool) -> Sentence:
    if title := _TITLE.match(line):
        number = _NUMBER.match(line, title.end())
        return Sentence(start, end, "title", start + (number or title).end())
    if item := _BULLET.match(line) or _NUMBER.match(line):
        return Sentence(start, end, "bullet", start + item.end())
    return Sentence(start, end, "bullet" if is_item else "clause", start)


def _continues(block: Sentence, previous: str, line: str) -> bool:
    if block.kind == "title" or _TITLE.match(line) or _BULLET.match(line):
        return False
    if _NUMBER.match(line):
        # A wrapped line may begin with the "18." that ends its sentence, or with "s. 12".
        starts_list = re.match(r"\(?[1ai][.)]", line) or re.search(r"([.:;,]|\band|\bor)$", previous)
        return not ((block.kind == "bullet" or starts_list) and not re.match(r"[sp]\. \d", line))
    return not previous.endswith(":")
