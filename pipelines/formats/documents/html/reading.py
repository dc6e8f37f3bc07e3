"""Web pages, as HTML or as a browser's single-file archive."""

import email
import email.policy
import logging
import re
from collections.abc import Iterable, Iterator
from typing import Any

from bs4 import BeautifulSoup, Tag, UnicodeDammit
from bs4.dammit import EncodingDetector
from bs4.filter import SoupStrainer

from clausewise.errors import ClausewiseError, shorten
from pipelines.formats import limits
from pipelines.formats.documents.blocks import Block
from pipelines.formats.documents.content import document_bytes
from pipelines.formats.documents.html.frame import main_part
from pipelines.formats.documents.html.passages import Omissions, passages
from pipelines.formats.documents.html.structure import place_footnotes, simplify
from pipelines.formats.documents.html.styles import apply_styles
from pipelines.formats.documents.html.symbols import UNREAD, write_formulas, write_symbols
from pipelines.formats.documents.html.unseen import drop_unseen
from pipelines.formats.documents.html.writing import blocks_of
from pipelines.formats.sources import Source

# It warns of a file that is not text, which is refused here by name.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)
# Browsers read these as Windows-1252, which has the curly quotes that such pages use.
_NOT_MEANT = ["iso-8859-1", "iso8859-1", "latin1", "latin-1"]
_NO_TEXT = re.compile(r"(?i)youtu|vimeo|video|player|\bmaps?\b|captcha|tagmanager|doubleclick|about:blank")


def html_blocks(source: Source) -> Iterator[Block]:
    """The blocks of a page's main part."""
    return _page_blocks(decoded(document_bytes(source, limits.MARKUP_BYTES), source), source)


def mhtml_blocks(source: Source) -> Iterator[Block]:
    """The blocks of the page in an archive."""
    html, sheets = archived_page(document_bytes(source), source)
    return _page_blocks(html, source, sheets)


def fragment_blocks(html: str, source: Source) -> Iterator[Block]:
    """The blocks of HTML that is all content, with no menus around it."""
    page, omissions = parse(html, source), Omissions()
    yield from _keep_what_is_seen(page, omissions)
    yield from _content_blocks(page, page, omissions)


def archived_page(content: bytes, source: Source) -> tuple[str, list[str]]:
    """The HTML in a single-file archive, and its style sheets."""
    archive: Any = email.message_from_bytes(content, policy=email.policy.default)
    page = archive.get_body(("html",))
    if page is None:
        raise ClausewiseError(f"{source} holds no web page. Save it again.")
    html = page.get_payload(decode=True)
    limits.check_limit(len(html), limits.MARKUP_BYTES, str(source), "bytes of HTML")
    text = decoded(html, source)
    sheets = {
        part["Content-Location"]: part.get_payload(decode=True).decode(errors="replace")
        for part in archive.walk()
        if part.get_content_type() == "text/css"
    }
    links = BeautifulSoup(text, "lxml", parse_only=SoupStrainer("link")).find_all("link")
    for_print = {link.get("href") for link in links if link.get("media") == "print"}
    return text, [sheet for address, sheet in sheets.items() if address not in for_print]


def decoded(content: bytes, source: Source) -> str:
    """A page's text, in the encoding that a browser would take."""
    encodings = ["utf-8", EncodingDetector.find_declared_encoding(content, is_html=True) or "utf-8", "windows-1252"]
    html = UnicodeDammit(content, user_encodings=encodings, exclude_encodings=_NOT_MEANT).unicode_markup or ""
    if "\x00" in html or html.startswith("%PDF"):
        raise ClausewiseError(f"{source} is broken or is not what its name says: it is not HTML. Save it again.")
    return html


def _page_blocks(html: str, source: Source, sheets: Iterable[str] = ()) -> Iterator[Block]:
    page, omissions = parse(html, source), Omissions()
    is_scripted = page.find("script") is not None
    yield from _keep_what_is_seen(page, omissions, sheets)
    main = main_part(page, omissions)
    if is_scripted and not main.get_text(strip=True):
        raise ClausewiseError(f"{source} is empty: scripts write its text. Save it from a browser as a complete page.")
    yield from _content_blocks(main, page, omissions)


def _keep_what_is_seen(page: BeautifulSoup, omissions: Omissions, sheets: Iterable[str] = ()) -> list[Block]:
    """Rewrite the page as its reader sees it, and return the passages that it had before."""
    apply_styles(page, sheets)
    for code in page.find_all(["script", "style"]):
        code.decompose()
    sources = [Block(text, "source") for text in passages(page)]
    write_symbols(page, omissions)
    drop_unseen(page, omissions)
    write_formulas(page)
    place_footnotes(page, omissions)
    return sources


def _content_blocks(main: Tag, page: BeautifulSoup, omissions: Omissions) -> Iterator[Block]:
    simplify(main, page, omissions)
    if main.select_one(f"tr ~ tr {UNREAD}, thead ~ * {UNREAD}"):
        yield Block("a table has pictures with no label", "warning")
    for frame in main.find_all(["iframe", "object", "embed"]):
        address = str(frame.get("srcdoc") or frame.get("src") or frame.get("data") or "")
        if address and not _NO_TEXT.search(address):
            yield Block(f"it shows another document, {shorten(address)}, which is not read", "warning")
    yield from blocks_of(main)
    yield from omissions


def parse(html: str, source: Source) -> BeautifulSoup:
    """The page's elements, unless they are nested too deeply."""

    class Page(BeautifulSoup):
        def pushTag(self, tag: Tag) -> None:
            if len(self.tagStack) > limits.ELEMENT_DEPTH:
                raise ClausewiseError(f"{source} is nested over the limit of {limits.ELEMENT_DEPTH} elements deep.")
            super().pushTag(tag)

    # Browsers read on past a stray end of the page, and lxml would not.
    html = re.sub(r"(?i)</(?:body|html)\s*>|^\s*<\?xml[^>]*>", "", html)
    return Page(f"<!DOCTYPE html>{html}", "lxml", huge_tree=True)
