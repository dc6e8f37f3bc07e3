"""A rule text as sentences, each with the list that it opens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from segmenter.layout import sentences
from segmenter.nesting import lead_in_indices
from segmenter.units import Span

_IS_PARAGRAPH = re.compile(
    r"\b(?:may|can|shall|will|is payable)\b.*\b(?:if|where|when|provided|unless)\b|not (?:apply|cover)\b"
)
"""Tells a numbered paragraph from a list item."""


class Block(NamedTuple):
    """A sentence or a list item, with the items of the list that it opens."""

    span: Span
    items: list["Block"]

    @property
    def end(self) -> int:
        """Where its last item ends, or with none, its own words."""
        return self.items[-1].end if self.items else self.span[1]


def blocks_of(text: str) -> Iterator[Block]:
    """Yield each sentence of a plain text that is in no list, with the list that it opens."""
    parts = sentences(text)
    blocks = [Block((part.body, part.end), []) for part in parts]
    top = []
    for index, (part, lead_in) in enumerate(zip(parts, lead_in_indices(text, parts), strict=True)):
        opens_line = part.start < part.body or not text[text.rfind("\n", 0, part.start) + 1 : part.start].strip()
        if part.kind == "bullet" and not opens_line:
            continue  # A further sentence of an item explains it.
        is_outermost = lead_in is None or parts[lead_in].kind == "title"
        if part.kind == "bullet" and is_outermost and _IS_PARAGRAPH.search(text, part.body, part.end):
            top.append(("clause", blocks[index]))
        elif lead_in is not None:
            blocks[lead_in].items.append(blocks[index])
        elif part.kind == "bullet" and top and top[-1][1].span == (0, 0):
            top[-1][1].items.append(blocks[index])
        else:
            top.append((part.kind, Block((0, 0), [blocks[index]]) if part.kind == "bullet" else blocks[index]))
    yield from (block for kind, block in top if kind != "title" or block.items)
