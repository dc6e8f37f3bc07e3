"""Cuts a section that is too long for one rule text."""

import itertools
import re
import zlib
from collections.abc import Iterator

from pipelines.formats import limits
from pipelines.formats.documents.blocks import is_list_or_table

_BREAKS = (r"\n(?=\S)", r"\n", r"(?<=[.?!;])\s", r"\s", r"")


def cut_long_section(texts: list[str], opening_length: int) -> Iterator[list[str]]:
    """The section's blocks in parts, of which each will follow `opening_length` characters of headings."""
    room = limits.RULE_TEXT_CHARACTERS - opening_length - 2
    limits.check_limit(opening_length, limits.RULE_TEXT_CHARACTERS // 2, "the opening of a section", "characters")
    return _halves([piece for passage in _passages(texts) for piece in _fit(passage, room)])


def _passages(texts: list[str]) -> list[list[str]]:
    """Blocks that belong together: a list or table with its lead-in, and a heading with what follows it."""
    passages: list[list[str]] = []
    for text in texts:
        previous = passages[-1][-1] if passages else ""
        if previous and (previous.endswith(":") or previous.startswith("#") or is_list_or_table(text)):
            passages[-1].append(text)
        else:
            passages.append([text])
    return passages


def _halves(passages: list[str]) -> Iterator[list[str]]:
    ends = list(itertools.accumulate(len(passage) + 2 for passage in passages))
    if len(passages) == 1 or ends[-1] <= limits.SECTION_CHARACTERS:
        yield passages
        return
    cuts = range(1, len(passages))
    middle = [cut for cut in cuts if 0.25 <= ends[cut - 1] / ends[-1] <= 0.75]
    # The words choose among the cuts, not their place, so that an edit seldom moves one.
    cut = min(middle or cuts, key=lambda cut: zlib.crc32(passages[cut][:40].encode()))
    yield from _halves(passages[:cut])
    yield from _halves(passages[cut:])


def _fit(passage: list[str], room: int) -> Iterator[str]:
    """A passage whole or, if no rule text could hold it, in pieces that each repeat its lead-in and table header."""
    text = "\n\n".join(passage)
    if len(text) <= room:
        yield text
        return
    start = re.match(r"(?:.{1,2000}:\n+|.{1,2000}\n\n(?=[*|\d-]))?(?:\|.{1,2000}\n\| ?:?-.{1,2000}\n)?", text)
    repeated = start[0] if start else ""
    position = len(repeated)
    while position < len(text):
        piece = text[position : position + limits.SECTION_CHARACTERS]
        if position + len(piece) < len(text):
            breaks = ([match.end() for match in re.finditer(pattern, piece)] for pattern in _BREAKS)
            piece = piece[: next(ends[-1] for ends in breaks if ends)]
        position += len(piece)
        if piece.strip():
            yield repeated + piece.strip("\n").rstrip()
