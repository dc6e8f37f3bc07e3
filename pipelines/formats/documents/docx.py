"""Word files, which mammoth turns into HTML."""

import io
from collections.abc import Iterator

import mammoth

from clausewise.errors import ClausewiseError
from pipelines.formats import limits
from pipelines.formats.documents.blocks import Block
from pipelines.formats.documents.content import document_bytes
from pipelines.formats.documents.html import fragment_blocks
from pipelines.formats.sources import Source, open_zip

# Word wraps an encrypted .docx in the container of its old format.
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_LISTS = (("List Bullet", "unordered-list", "ul"), ("List Number", "ordered-list", "ol"))


def _item(tag: str, depth: int) -> str:
    return f"{'ul|ol > li > ' * (depth - 1)}{tag} > li:fresh"


# The first rule that fits a paragraph is used. Word nests an item by its list's level, or by a numbered style.
_STYLES = [
    "p[style-name='Title'] => h1.document-title:fresh",
    "p[style-name^='toc '] => !",
    "strike => !",
    *(f"p:{kind}({depth}) => {_item(tag, depth)}" for _, kind, tag in _LISTS for depth in range(2, 10)),
    *(f"p[style-name='{style} {depth}'] => {_item(tag, depth)}" for style, _, tag in _LISTS for depth in range(2, 6)),
    *(f"p[style-name='{style}'] => {_item(tag, 1)}" for style, _, tag in _LISTS),
]


def docx_blocks(source: Source) -> Iterator[Block]:
    """The document's body, with tracked changes accepted. Headers, footers, comments and pictures are left out."""
    content = document_bytes(source)
    if content.startswith(_OLD_CONTAINER):
        raise ClausewiseError(f"{source} is encrypted, or in Word's old format. Save it as .docx with no password.")
    with open_zip(io.BytesIO(content), str(source)) as archive:
        sizes = [part.file_size for part in archive.infolist() if "/media/" not in part.filename]
        has_pictures = len(sizes) < len(archive.infolist())
    limits.check_limit(sum(sizes), limits.UNPACKED_DOCUMENT_BYTES, str(source), "bytes when unpacked")
    html = mammoth.convert_to_html(
        io.BytesIO(content),
        style_map="\n".join(_STYLES),
        include_embedded_style_map=False,
        convert_image=lambda image: [],
        external_file_access=False,
    ).value
    blocks = list(fragment_blocks(html, source))
    if has_pictures and not blocks:
        raise ClausewiseError(f"{source} has only pictures, as a scanned document has. Run it through OCR.")
    yield from blocks
