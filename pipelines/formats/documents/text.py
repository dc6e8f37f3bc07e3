"""Plain text files."""

import re
from collections.abc import Iterator

from pipelines.formats.documents.blocks import Block, is_list_or_table, left_out, visible
from pipelines.formats.documents.content import document_text
from pipelines.formats.documents.wording import PAGE_OF, could_be_heading
from pipelines.formats.sources import Source

_MARKED = re.compile(r"(#{1,6}) +(\S.*)")
_UNDERLINE = re.compile(r"\s*([=~_*-])\1{2,}\s*")
_NUMBERED = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.? +[A-Z]")
_PAGE_NUMBER = re.compile(rf"(?i)\s*{PAGE_OF}\s*")
_MOST_WORDS = 8


def text_blocks(source: Source) -> Iterator[Block]:
    """The paragraphs between empty lines. A heading has `#`, an underline, or a short line to itself."""
    lines = [visible(line).rstrip() for line in document_text(source).replace("\f", "\n").split("\n")]
    yield from (Block(line, "source") for line in lines)
    yield from (left_out(line, "running header") for line in lines if _PAGE_NUMBER.fullmatch(line))
    text = "\n".join(line for line in lines if not _PAGE_NUMBER.fullmatch(line))
    paragraphs = re.split(r"\n{2,}|\n(?=#{1,6} )", text.strip("\n"))
    is_listing = False
    for index, paragraph in enumerate(paragraphs):
        first, *rest = paragraph.split("\n")
        following = paragraphs[index + 1] if index + 1 < len(paragraphs) else ""
        if marked := _MARKED.fullmatch(first):
            yield Block(marked[2], "heading", len(marked[1]))
        elif rest and _UNDERLINE.fullmatch(rest[0]):
            yield Block(first.strip(), "heading", 1 if "=" in rest.pop(0) else 2)
        elif not is_listing and (level := _heading_level(first, "\n".join(rest) or following, stands_alone=not rest)):
            yield Block(first.strip(), "heading", level if index or _NUMBERED.match(first) else 1)
        else:
            rest.insert(0, first)
        if re.search(r"[^\W_]", body := "\n".join(rest)):
            yield Block(body)
        is_listing = body.endswith(":") or (is_listing and not rest[1:] and is_list_or_table(body))


def _heading_level(line: str, below: str, stands_alone: bool) -> int:
    """0 unless a line looks like a heading for the text `below` it."""
    line, numbered = line.strip(), _NUMBERED.match(line)
    is_short = could_be_heading(line) and len(line.split()) <= _MOST_WORDS
    if not below or not is_short or not (numbered or line[0].isupper()) or not (stands_alone or line.isupper()):
        return 0
    if numbered:
        next_number = _NUMBERED.match(below)
        is_item = next_number and next_number[1].count(".") == numbered[1].count(".")
        return 0 if is_item else 2 + numbered[1].count(".")
    # Without a full stop or colon, "You must be one of these" is still a lead-in.
    is_lead_in = is_list_or_table(below) and len(line.split()) > _MOST_WORDS // 2
    return 2 if line.isupper() else 0 if is_lead_in else 3
