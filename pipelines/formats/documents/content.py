"""A document's bytes, within the limits."""

from clausewise.errors import ClausewiseError
from pipelines.formats import limits
from pipelines.formats.sources import Source, check_text


def document_bytes(source: Source, limit: int = limits.DOCUMENT_BYTES) -> bytes:
    """All of a file, unless it is empty or has more than `limit` bytes."""
    with source.binary() as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise ClausewiseError(f"{source} is over the limit of {limit:,} bytes. Split it.")
    if not content.strip():
        raise ClausewiseError(f"{source} is empty.")
    return content


def document_text(source: Source) -> str:
    """All of a text or Markdown file, unless it is too large or is not text."""
    if source.suffix == ".zip":
        raise ClausewiseError(f"{source} is a zip inside a zip. Unpack it.")
    document_bytes(source, limits.MARKUP_BYTES)
    text = source.read_text()
    if "\x00" in text or text.startswith("%PDF"):
        raise ClausewiseError(f"{source} is not plain text. Give it the suffix of its format.")
    return check_text(text, str(source))
