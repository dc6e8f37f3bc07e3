"""Word files. The modules beside this settle what mammoth does not know, and it turns the result into HTML."""

import html
import re
from collections.abc import Iterator

import mammoth
from lxml import etree

from clausewise.errors import ClausewiseError
from pipelines.formats import limits
from pipelines.formats.documents.blocks import Block, Reason, accounted_for
from pipelines.formats.documents.content import document_bytes
from pipelines.formats.documents.html.passages import passages
from pipelines.formats.documents.html.reading import archived_page, decoded, fragment_blocks, parse
from pipelines.formats.documents.word.outline import mark_outline, style_map
from pipelines.formats.documents.word.package import Element, Package, R, W, text_run
from pipelines.formats.documents.word.runs import show_as_word_does, words_of
from pipelines.formats.documents.wording import could_be_condition
from pipelines.formats.sources import Source

# Word wraps an encrypted .docx in the container of its old format.
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_AROUND: dict[str, Reason] = {"header": "running header", "footer": "running header", "comments": "comment"}
_CHUNK = "\ufdd5"
"""Holds the place of an embedded document. Unicode keeps it for a program's own use."""


def docx_blocks(source: Source) -> Iterator[Block]:
    """The document's body, with tracked changes accepted. Of headers and footers, only conditions are kept."""
    content = document_bytes(source)
    if content.startswith(_OLD_CONTAINER):
        raise ClausewiseError(f"{source} is encrypted, or in Word's old format. Save it as .docx with no password.")
    conversion = _Conversion(source)
    # The passages to account for are the file's own, not those that mammoth has passed on.
    blocks = [block for block in fragment_blocks(conversion.html_of(content), source) if block.kind != "source"]
    if conversion.has_pictures and not any(block.kind == "text" for block in blocks):
        raise ClausewiseError(f"{source} has only pictures, as a scanned document has. Run it through OCR.")
    first = next((index for index, block in enumerate(blocks, 1) if block.kind == "text"), 0)
    blocks[first:first] = [Block(note, "footnote") for note in conversion.notes]
    yield from (*conversion.blocks, *blocks)


class _Conversion:
    """One file and the documents embedded in it, which share its limit."""

    def __init__(self, source: Source) -> None:
        self.source, self.room, self.has_pictures = source, limits.UNPACKED_DOCUMENT_BYTES, False
        self.notes: dict[str, None] = {}
        """The conditions in its headers and footers, once each."""
        self.blocks: list[Block] = []
        """The passages, those that were left out, and warnings."""

    def html_of(self, content: bytes) -> str:
        package = Package(content, self.source, self.room)
        self.room -= package.size
        self.has_pictures |= package.has_pictures
        body = package.tree(package.main)
        self._rewrite(body, package)
        for kind in ("footnote", "endnote"):
            cited = {mark.get(f"{W}id") for mark in body.iter(f"{W}{kind}Reference")}
            for note in list(package.part(f"{kind}s")):
                if note.get(f"{W}id") in cited:
                    self._rewrite(note, package)
                else:
                    self._leave_out(note, "hidden")
        for kind, reason in _AROUND.items():
            for part in package.parts_of(kind):
                self.blocks += [block for block in show_as_word_does(part, package) if block.kind == "left out"]
                self._leave_out(part, reason)
        links = [chunk.get(f"{R}id", "") for chunk in body.iter(f"{W}altChunk")]
        for number, chunk in enumerate(list(body.iter(f"{W}altChunk"))):
            place = etree.Element(f"{W}p")
            place.append(text_run(f"{_CHUNK}{number}"))
            chunk.getparent().replace(chunk, place)
        converted = mammoth.convert_to_html(
            package.packed(),
            style_map=style_map([body, package.part("footnotes"), package.part("endnotes")]),
            include_embedded_style_map=False,
            convert_image=mammoth.images.img_element(lambda image: {}),
            external_file_access=False,
            id_prefix=f"{self.room}-",
        ).value
        return re.sub(f"<p>{_CHUNK}(\\d+)</p>", lambda at: self._chunk(package.embedded(links[int(at[1])])), converted)

    def _rewrite(self, root: Element, package: Package) -> None:
        self.blocks += show_as_word_does(root, package)
        mark_outline(root, package)

    def _leave_out(self, part: Element, reason: Reason) -> None:
        for words in map(words_of, part.iter(f"{W}p")):
            if reason == "running header" and could_be_condition(words):
                self.notes[words.strip()] = None
            else:
                self.blocks += accounted_for(words, reason)

    def _chunk(self, content: bytes | None) -> str:
        """The HTML of an embedded document."""
        if content and content.startswith(b"PK"):
            return self.html_of(content)
        if not content or content.startswith((b"{\\rtf", _OLD_CONTAINER)) or b"<pkg:package" in content[:1000]:
            self.blocks.append(Block("it embeds a document in a format that is not read", "warning"))
            return ""
        self.room -= len(content)
        most = limits.UNPACKED_DOCUMENT_BYTES
        limits.check_limit(most - self.room, most, str(self.source), "bytes when unpacked")
        is_archive = re.match(rb"(?i)\s*(MIME-Version|Content-Type|From):", content)
        text = archived_page(content, self.source)[0] if is_archive else decoded(content, self.source)
        if not re.search(r"</?[a-zA-Z][^<>]*>", text):
            text = "".join(f"<p>{html.escape(line)}</p>" for line in text.splitlines())
        page = parse(text, self.source)
        sheets = "".join(str(sheet.extract()) for sheet in page.find_all("style"))
        for unshown in page.find_all(["head", "script"]):
            unshown.extract()
        self.blocks += [Block(words, "source") for words in passages(page)]
        return sheets + (page.body.decode_contents() if page.body else "")
