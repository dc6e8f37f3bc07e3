"""PDF files. pdfminer gives the place of each character, and the `pdf_` modules work out the rest."""

import contextlib
import io
import logging
import re
import zlib
from collections.abc import Iterator

from pdfminer.converter import PDFPageAggregator
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from clausewise.errors import ClausewiseError
from pipelines.formats import limits
from pipelines.formats.documents.blocks import Block
from pipelines.formats.documents.content import document_bytes
from pipelines.formats.documents.pdf_margins import (
    body_size,
    drop_masthead_and_imprint,
    drop_running_lines,
    place_footnotes,
)
from pipelines.formats.documents.pdf_paragraphs import paragraph_blocks
from pipelines.formats.documents.pdf_runs import UNKNOWN, Page, read_page
from pipelines.formats.documents.pdf_tables import lines_and_tables
from pipelines.formats.sources import Source

# It warns of each oddity in a font or colour, which a user can do nothing about.
logging.getLogger("pdfminer").setLevel(logging.ERROR)


def pdf_blocks(source: Source) -> Iterator[Block]:
    """The headings, paragraphs, lists and tables of all pages, without running headers and page numbers."""
    pages = _pages(source)
    text = "".join(run.text for page in pages for run in page.runs)
    if text.count(UNKNOWN) > len(text) / 5:
        raise ClausewiseError(f"{source} has fonts that do not say which letters they draw. Run it through OCR.")
    size = body_size(pages)
    place_footnotes(pages, size)
    drop_running_lines(pages, size)
    drop_masthead_and_imprint(pages, size)
    scanned = [str(number) for number, page in enumerate(pages, 1) if page.is_picture and not page.runs]
    if scanned and not any(page.runs for page in pages):
        raise ClausewiseError(f"{source} is scanned: it has pictures and no text. Run it through OCR.")
    if scanned:
        yield Block(f"these pages are scanned, or have only pictures: {', '.join(scanned)}", "warning")
    yield from paragraph_blocks([lines_and_tables(page.runs) for page in pages], size)


def _pages(source: Source) -> list[Page]:
    content = document_bytes(source)
    if b"%PDF" not in content[:1024]:
        raise ClausewiseError(f"{source} is broken or is not what its name says: it is not a PDF. Export it again.")
    if b"%%EOF" not in content.rstrip(b"\x00")[-4096:]:
        raise ClausewiseError(f"{source} is broken: it is cut off before its end. Export it again.")
    _check_unpacked_size(content, source)
    try:
        stored_pages = list(PDFPage.get_pages(io.BytesIO(content), maxpages=limits.PDF_PAGES + 1))
    except PDFEncryptionError:
        raise ClausewiseError(f"{source} is encrypted. Save a copy with no password.") from None
    if len(stored_pages) > limits.PDF_PAGES:
        raise ClausewiseError(f"{source} is over the limit of {limits.PDF_PAGES:,} pages. Split it.")
    resources = PDFResourceManager()
    device = PDFPageAggregator(resources)
    pages = []
    for stored in stored_pages:
        PDFPageInterpreter(resources, device).process_page(stored)
        pages.append(read_page(device.get_result()))
    return pages


def _check_unpacked_size(content: bytes, source: Source) -> None:
    """pdfminer unpacks a stream whole, whatever its size. It leaves pictures packed."""
    room, view = limits.UNPACKED_PDF_BYTES, memoryview(content)
    for start in re.finditer(rb">>\s*stream\r?\n", content):
        description = content[max(0, start.start() - 1000) : start.start()].rpartition(b" obj")[2]
        if re.search(rb"/Subtype\s*/Image", description):
            continue
        end = content.find(b"endstream", start.end())
        stream: bytes | memoryview = view[start.end() : end]
        with contextlib.suppress(zlib.error):
            for _ in range(description.count(b"/Fl")):
                stream = zlib.decompressobj().decompress(stream, room + 1)
        room -= len(stream)
        if room < 0:
            raise ClausewiseError(f"{source} is over the limit of {limits.UNPACKED_PDF_BYTES:,} bytes when unpacked.")
        if end < 0:
            return
