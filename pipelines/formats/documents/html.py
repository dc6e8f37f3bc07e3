"""Web pages, as HTML or as a browser's single-file archive."""

import email
import email.policy
import logging
import re
from collections.abc import Iterator
from typing import Any

from bs4 import BeautifulSoup, Tag, UnicodeDammit
from bs4.dammit import EncodingDetector

from clausewise.errors import ClausewiseError
from pipelines.formats import limits
from pipelines.formats.documents.blocks import Block
from pipelines.formats.documents.content import document_bytes
from pipelines.formats.documents.html_frame import drop_unseen, main_part
from pipelines.formats.documents.html_markdown import blocks_of
from pipelines.formats.documents.html_structure import place_footnotes, simplify
from pipelines.formats.sources import Source

# It warns of a file that is not text, which is refused here by name.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)
# Browsers read these as Windows-1252, which has the curly quotes that such pages use.
_NOT_MEANT = ["iso-8859-1", "iso8859-1", "latin1", "latin-1"]


def html_blocks(source: Source) -> Iterator[Block]:
    """The blocks of a page's main part."""
    return _page_blocks(document_bytes(source, limits.MARKUP_BYTES), source)


def mhtml_blocks(source: Source) -> Iterator[Block]:
    """The blocks of the page in an archive."""
    page: Any = email.message_from_bytes(document_bytes(source), policy=email.policy.default).get_body(("html",))
    if page is None:
        raise ClausewiseError(f"{source} holds no web page. Save it again.")
    content = page.get_payload(decode=True)
    limits.check_limit(len(content), limits.MARKUP_BYTES, str(source), "bytes of HTML")
    return _page_blocks(content, source)


def fragment_blocks(html: str, source: Source) -> Iterator[Block]:
    """The blocks of HTML that is all content, with no menus around it."""
    page = _parse(html, source)
    place_footnotes(page)
    drop_unseen(page)
    return blocks_of(simplify(page, page))


def _page_blocks(content: bytes, source: Source) -> Iterator[Block]:
    encodings = ["utf-8", EncodingDetector.find_declared_encoding(content, is_html=True) or "utf-8", "windows-1252"]
    html = UnicodeDammit(content, user_encodings=encodings, exclude_encodings=_NOT_MEANT).unicode_markup or ""
    if "\x00" in html or html.startswith("%PDF"):
        raise ClausewiseError(f"{source} is broken or is not what its name says: it is not HTML. Save it again.")
    page = _parse(html, source)
    is_scripted = page.find("script") is not None
    place_footnotes(page)
    drop_unseen(page)
    main = main_part(page)
    if is_scripted and not main.get_text(strip=True):
        raise ClausewiseError(f"{source} is empty: scripts write its text. Save it from a browser as a complete page.")
    return blocks_of(simplify(main, page))


def _parse(html: str, source: Source) -> BeautifulSoup:
    class Page(BeautifulSoup):
        def pushTag(self, tag: Tag) -> None:
            if len(self.tagStack) > limits.ELEMENT_DEPTH:
                raise ClausewiseError(f"{source} is nested over the limit of {limits.ELEMENT_DEPTH} elements deep.")
            super().pushTag(tag)

    # Browsers read on past a stray end of the page, and lxml would not.
    html = re.sub(r"(?i)</(?:body|html)\s*>|^\s*<\?xml[^>]*>", "", html)
    return Page(f"<!DOCTYPE html>{html}", "lxml", huge_tree=True)
