"""Which sentence introduces each list item."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from segmenter.english.cleaning import plain_copy
from segmenter.english.copies import Copy
from segmenter.layout import Sentence
from segmenter.units import trim


class _OpenList(NamedTuple):
    style: tuple[int, str]
    """Its items' indentation and kind of marker."""
    lead_in: int | None


def lead_in_indices(text: str, parts: Sequence[Sentence]) -> list[int | None]:
    """For each of a text's `sentences`, the index of the one that introduces its list, or None.

    An item opens an inner list if it is indented further or marked in a new way: "(i)" after "(a)". Where the nesting
    was lost, the items after one that ends in a colon are its own, up to the next such item.
    """
    copy = plain_copy(text)
    text, parts = copy.text, [_in_copy(copy, part) for part in parts]
    lead_ins: list[int | None] = []
    lists: list[_OpenList] = []
    flat_lead_in = None
    for index, part in enumerate(parts):
        if part.kind != "bullet":
            lists, flat_lead_in = [], None
            lead_ins.append(None)
            continue
        indent = text[text.rfind("\n", 0, part.start) + 1 : part.start]
        if lists and part.start == part.body and indent.strip():
            lead_ins.append(lead_ins[-1])  # A further sentence of the same item.
            continue
        style = (0 if indent.strip() else len(indent.expandtabs(4)), _marker_style(text, parts, index))
        depth = next((depth for depth, known in enumerate(lists) if known.style == style), None)
        previous = index - 1 if index else None
        if depth is None:
            while lists and lists[-1].style[0] > style[0]:
                previous = lists.pop().lead_in
            lists.append(_OpenList(style, previous))
            flat_lead_in = None
        elif depth < len(lists) - 1:
            lists, flat_lead_in = lists[: depth + 1], None
        elif _ends_in_colon(text, parts[index - 1]):
            flat_lead_in = previous
        is_inner = flat_lead_in is not None and not _ends_in_colon(text, part)
        lead_ins.append(flat_lead_in if is_inner else lists[-1].lead_in)
    return lead_ins


def _in_copy(copy: Copy, part: Sentence) -> Sentence:
    start, end = trim(copy.text, *copy.copied(part.start, part.end))
    return Sentence(start, end, part.kind, max(start, copy.copied(part.body, part.end)[0]))


def _ends_in_colon(text: str, part: Sentence) -> bool:
    return text[part.start : part.end].endswith((":", "—"))


def _marker_style(text: str, parts: Sequence[Sentence], index: int) -> str:
    """An item's marker, with its count replaced by the first of its kind: "(c)" gives "(a)", and "(iv)" gives "(i)"."""
    marker = text[parts[index].start : parts[index].body].strip()
    if count := re.fullmatch(r"\(?([a-z]+)[.)]", marker, re.IGNORECASE):
        earlier = (text[part.start : part.body].strip() for part in parts[max(0, index - 12) : index])
        is_letter = len(count[1]) == 1 and (
            count[1] not in "ivxIVX" or marker.replace(count[1], chr(ord(count[1]) - 1)) in earlier
        )
        first = "a" if is_letter else "i"
        return marker.replace(count[1], first if count[1].islower() else first.upper())
    return re.sub(r"\d+", "1", marker)
