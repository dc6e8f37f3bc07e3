"""A page's passages, and the record of those that are taken out of it."""

import itertools

from bs4 import NavigableString, PageElement, Tag
from bs4.element import PreformattedString

from pipelines.formats.documents.blocks import Block, Reason, left_out
from pipelines.formats.documents.wording import states_rule

_INLINE = set("a abbr b bdi cite code del em font i ins kbd mark q s small span strike strong sub sup time u".split())


class Omissions(list[Block]):
    """What has been taken out of a page. Words that leave it in any other way are reported as lost."""

    def drop(self, element: PageElement, reason: Reason) -> None:
        """Remove an element or a text."""
        self._note(element, reason)
        element.decompose()

    def empty(self, tag: Tag, reason: Reason) -> None:
        """Remove an element's words, but not its place: an item's number, or a cell's column."""
        self._note(tag, reason)
        for text in _texts(tag):
            text.extract()

    def _note(self, element: PageElement, reason: Reason) -> None:
        # A frame is known only by guesses, so they do not explain the loss of a rule.
        self += [
            left_out(text, reason) for text in passages(element) if reason != "page frame" or not states_rule(text)
        ]


def passages(element: PageElement) -> list[str]:
    """The words of each paragraph, item or cell in an element."""
    groups = itertools.groupby(_texts(element), key=lambda text: id(_box(text)))
    return [words for _, texts in groups if (words := " ".join(" ".join(texts).split()))]


def _texts(element: PageElement) -> list[NavigableString]:
    parts = element.descendants if isinstance(element, Tag) else [element]
    return [part for part in parts if isinstance(part, NavigableString) and not isinstance(part, PreformattedString)]


def _box(text: NavigableString) -> Tag | None:
    return next((parent for parent in text.parents if parent.name not in _INLINE), None)
