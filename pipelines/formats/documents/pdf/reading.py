"""PDF files. pdfminer gives the place of each character, and the modules beside this work out the rest."""

import contextlib
import io
import itertools
import logging
import re
import zlib
from collections.abc import Iterator

from pdfminer.layout import LTImage
from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import resolve1
from pdfminer.utils import decode_text

from clausewise.errors import ClausewiseError
from pipelines.formats import limits
from pipelines.formats.documents.blocks import RAISED_NUMBER, Block, left_out
from pipelines.formats.documents.content import document_bytes
from pipelines.formats.documents.pdf.columns import in_columns
from pipelines.formats.documents.pdf.ink import UNKNOWN, Ink, read_ink
from pipelines.formats.documents.pdf.margins import (
    body_runs,
    body_size,
    drop_masthead_and_imprint,
    drop_running_lines,
    place_footnotes,
)
from pipelines.formats.documents.pdf.numbers import drop_contents, drop_line_numbers
from pipelines.formats.documents.pdf.paragraphs import paragraph_blocks
from pipelines.formats.documents.pdf.runs import LETTER_BULLETS, Run, Sheet, mark_items, read_sheets
from pipelines.formats.documents.pdf.sideways import nearest_run, stand_headers_up
from pipelines.formats.documents.pdf.tables import Table, lines_and_tables
from pipelines.formats.sources import Source

# It warns of each oddity in a font or colour, which a user can do nothing about.
logging.getLogger("pdfminer").setLevel(logging.ERROR)


def pdf_blocks(source: Source) -> Iterator[Block]:
    """The headings, paragraphs, lists and tables of all pages, and what was left out of them."""
    stored_pages, title = _open(source)
    resources = PDFResourceManager()
    sheets: list[Sheet] = []
    pictured = []
    for number, stored in enumerate(stored_pages, 1):
        ink = read_ink(stored, resources)
        own = list(read_sheets(ink, number))
        sheets += own
        pictured += [number] * _is_picture(ink)
        # No block has the additions' words, so they are reported as lost.
        yield from (Block(text, "source") for text in (*ink.additions, *ink.comments, *_passages(own)))
        yield from (left_out(text, "comment") for text in ink.comments)
    text = "".join(run.text for sheet in sheets for run in sheet.runs)
    if text.count(UNKNOWN) > len(text) / 5:
        raise ClausewiseError(f"{source} has fonts that do not say which letters they draw. Run it through OCR.")
    size = body_size(sheets)
    if sheets:
        drop_line_numbers(sheets)
        for sheet in sheets:
            mark_items(sheet)
        place_footnotes(sheets, size)
        drop_running_lines(sheets, size, title)
        drop_masthead_and_imprint(sheets, size)
        drop_contents(sheets)
    if pictured and not any(sheet.runs for sheet in sheets):
        raise ClausewiseError(f"{source} is scanned: it has pictures and no text. Run it through OCR.")
    written = {sheet.page for sheet in sheets if body_runs(sheet)}
    if scanned := [str(number) for number in pictured if number not in written]:
        yield Block(f"these pages are scanned, or have only pictures: {', '.join(scanned)}", "warning")
    # One that stands before a line is a bullet.
    unknown = {sheet.page for sheet in sheets for run in sheet.runs if UNKNOWN in run.text.removeprefix(f"{UNKNOWN} ")}
    if unknown:
        yield Block(
            f"a font does not name some characters on these pages: {', '.join(map(str, sorted(unknown)))}", "warning"
        )
    pages = itertools.groupby([sheet for sheet in sheets if sheet.runs], lambda sheet: sheet.page)
    yield from paragraph_blocks([_page_parts(list(own), size) for _, own in pages], size)
    yield from (block for sheet in sheets for block in sheet.left_out)


def _passages(sheets: list[Sheet]) -> Iterator[str]:
    """All the words of these sheets. A raised number is a word of its own, since it may be a note's mark."""
    for sheet in sheets:
        yield from (RAISED_NUMBER.sub(r" \g<0> ", run.text) for run in sheet.runs if run.text not in LETTER_BULLETS)
        yield from (block.text for block in sheet.left_out)


def _is_picture(ink: Ink) -> bool:
    area = sum(shape.width * shape.height for shape in ink.shapes.values() if isinstance(shape, LTImage))
    return area > (0.3 * ink.bounds[2] * ink.bounds[3] if ink.characters else 0)


def _page_parts(sheets: list[Sheet], size: float) -> list[Run | Table]:
    """The lines and tables of a page's first sheet. Text in other directions ends the section that it stands beside."""
    main, *others = sheets
    for sheet in others:
        stand_headers_up(sheet, main)
        if sheet.runs:
            nearest_run(sheet, main).notes += paragraph_blocks([_page_parts([sheet], size)], size)
    return [part for runs in in_columns(main.runs) for part in lines_and_tables(runs, main.shapes)]


def _open(source: Source) -> tuple[list[PDFPage], str]:
    """The file's pages, and the title among its properties."""
    content = document_bytes(source)
    if b"%PDF" not in content[:1024]:
        raise ClausewiseError(f"{source} is broken or is not what its name says: it is not a PDF. Export it again.")
    if b"%%EOF" not in content.rstrip(b"\x00")[-4096:]:
        raise ClausewiseError(f"{source} is broken: it is cut off before its end. Export it again.")
    _check_unpacked_size(content, source)
    try:
        document = PDFDocument(PDFParser(io.BytesIO(content)))
    except PDFEncryptionError:
        raise ClausewiseError(f"{source} is encrypted. Save a copy with no password.") from None
    stored_pages = list(itertools.islice(PDFPage.create_pages(document), limits.PDF_PAGES + 1))
    if len(stored_pages) > limits.PDF_PAGES:
        raise ClausewiseError(f"{source} is over the limit of {limits.PDF_PAGES:,} pages. Split it.")
    title = resolve1(document.info[0].get("Title")) if document.info else None
    return stored_pages, " ".join(decode_text(title).split()) if isinstance(title, bytes) else ""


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
