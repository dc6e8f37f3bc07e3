"""A rule text's titles, bullets and sentences."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from segmenter.english.cleaning import original_spans, plain_copy
from segmenter.english.sentences import sentence_spans
from segmenter.markers import BULLET, NUMBER, inline_markers
from segmenter.units import trim

_TITLE = re.compile(r"#{1,6}(?!\d)\s*")
_STARTS_LIST = re.compile(r"\(?[1aiAI][.)]|1\s|\([a-z]+\)\s+(?!and|or|of|above|below)|\(\w+\)\s+[A-Z]|§|[A-Z][a-z]+ \d")
_UNDERLINE = re.compile(r"={3,}|-{3,}")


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
    return list(_sentences(text))


@functools.lru_cache(maxsize=1024)  # The segmenter asks, and then the labeller.
def _sentences(text: str) -> list[Sentence]:
    copy = plain_copy(text)
    parts = list(_plain_sentences(copy.text))
    if copy.text == text:
        return parts
    if not parts:  # It is all markup.
        start, end = trim(text, 0, len(text))
        return [Sentence(start, end, "clause", start)] if start < end else []
    placed = []
    for part, (start, end) in zip(parts, original_spans(text, [p[:2] for p in parts], (0, len(text))), strict=True):
        body = copy.starts[part.body] if part.body < part.end else end
        if start < end:
            placed.append(Sentence(start, end, part.kind, min(max(start, body), end)))
    return placed


def _plain_sentences(text: str) -> Iterator[Sentence]:
    for whole in _blocks(text):
        for block in _inline_items(text, whole):
            spans = (
                sentence_spans(text, block.body, block.end) if block.kind != "title" and block.body < block.end else []
            )
            if not spans or spans == [(block.body, block.end)]:
                yield block
                continue
            for index, (start, end) in enumerate(spans):
                yield Sentence(start if index else block.start, end, block.kind, start)


def _inline_items(text: str, block: Sentence) -> Iterator[Sentence]:
    """A block, cut before each item of a list that runs on within it."""
    markers = inline_markers(text, block.start, block.end) if block.kind != "title" else []
    for start, body in markers:
        if start == block.body and block.start < start:
            block = block._replace(body=body)
        elif start > block.body and body < block.end:
            yield block._replace(end=trim(text, block.start, start)[1])
            block = Sentence(start, block.end, "bullet", body)
    yield block


def _blocks(text: str) -> Iterator[Sentence]:
    """Titles, list items and paragraphs. A hard-wrapped line belongs to the block above it."""
    block: Sentence | None = None
    previous, is_listing = "", False
    raw_lines = text.split("\n")
    width = min(70, max(40, *map(len, raw_lines)))
    next_start = 0
    for raw_line in raw_lines:
        line_start, next_start = next_start, next_start + len(raw_line) + 1
        line = raw_line.strip()
        is_listing = previous.endswith(":") or (is_listing and (bool(line) or not previous))
        if not line:
            if block:
                yield block
            block, previous = None, ""
            continue
        start = text.index(line[0], line_start)
        end = start + len(line)
        if block and block.kind == "clause" and _UNDERLINE.fullmatch(line):
            yield block._replace(end=end, kind="title")
            block = None
        elif (
            block
            and _continues(block, previous, line)
            and not (start == line_start and _stands_alone(previous, line, width, is_listing))
        ):
            block = block._replace(end=end)
        else:
            if block:
                yield block
            block = _open_block(line, start, end, is_listing and len(line) < 0.7 * width)
        previous = line
    if block:
        yield block


def _stands_alone(previous: str, line: str, width: int, is_listing: bool) -> bool:
    """A line that had room for the word below it was not wrapped: it is a heading, or an item that lost its bullet."""
    had_room = len(previous) + len(line.split()[0]) < 0.7 * width
    return had_room and (is_listing or (line[0].isupper() and not previous.endswith(",")))


def _open_block(line: str, start: int, end: int, is_item: bool) -> Sentence:
    if title := _TITLE.match(line):
        number = NUMBER.match(line, title.end())
        return Sentence(start, end, "title", start + (number or title).end())
    if item := BULLET.match(line) or NUMBER.match(line):
        return Sentence(start, end, "bullet", start + item.end())
    return Sentence(start, end, "bullet" if is_item or " | " in line else "clause", start)


def _continues(block: Sentence, previous: str, line: str) -> bool:
    if block.kind == "title" or _TITLE.match(line) or BULLET.match(line) or " | " in line or previous.endswith("|"):
        return False
    if NUMBER.match(line):
        # A wrapped line may begin with the "18." that ends its sentence, or with "s. 12".
        starts_list = _STARTS_LIST.match(line) or re.search(r"([.:;,]|\band|\bor)$", previous)
        return not ((block.kind == "bullet" or starts_list) and not re.match(r"[sp]\. \d", line))
    return not previous.endswith(":")
