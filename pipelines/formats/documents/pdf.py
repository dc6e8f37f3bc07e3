"""PDF files."""

import io
from collections.abc import Iterator

import pdfplumber

from pipelines.formats.documents.blocks import Block
from pipelines.formats.documents.content import document_bytes
from pipelines.formats.sources import Source


def pdf_blocks(source: Source) -> Iterator[Block]:
    """Each page's text."""
    with pdfplumber.open(io.BytesIO(document_bytes(source))) as pdf:
        yield from (Block(text) for page in pdf.pages if (text := page.extract_text()))
