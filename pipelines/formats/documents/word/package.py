"""The parts of a Word file, and what its styles pass on."""

import io
import posixpath
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from clausewise.errors import ClausewiseError
from pipelines.formats import limits
from pipelines.formats.sources import Source, open_zip

Element = Any
_OFFICE, _STRICT = "http://schemas.openxmlformats.org", "http://purl.oclc.org/ooxml"
_SHARED = {"w": "wordprocessingml/{}main", "m": "officeDocument/{}math", "r": "officeDocument/{}relationships"}
SPACES = {prefix: f"{_OFFICE}/{path.format('2006/')}" for prefix, path in _SHARED.items()}
W, M, R = (f"{{{SPACES[prefix]}}}" for prefix in "wmr")
"""What comes before the names of Word's elements, those of its equations, and its links to other parts."""


def value(element: Element | None, path: str, attribute: str = "val") -> str | None:
    """An attribute of the first element at a path such as `w:pPr/w:pStyle`."""
    found = None if element is None else element.find(path, SPACES)
    return None if found is None else found.get(f"{{{etree.QName(found).namespace}}}{attribute}")


def first_value(elements: Iterable[Element], path: str, attribute: str = "val") -> str | None:
    """The `value` in the first of the elements that has one."""
    return next((found for element in elements if (found := value(element, path, attribute)) is not None), None)


def switch(elements: Iterable[Element], path: str) -> bool | None:
    """Whether a property such as `w:rPr/w:b` is on, by the first of the elements that says."""
    found = (element.find(path, SPACES) for element in elements)
    return next((flag.get(f"{W}val") not in ("0", "false", "off") for flag in found if flag is not None), None)


def text_run(words: str) -> Element:
    """A run of plain text."""
    run = etree.Element(f"{W}r")
    etree.SubElement(run, f"{W}t").text = words
    return run


class Package:
    """A Word file's zip. `room` is how many bytes it may unpack to, without its pictures."""

    def __init__(self, content: bytes, source: Source, room: int) -> None:
        self.source = source
        with open_zip(io.BytesIO(content), str(source)) as archive:
            names = [part.filename for part in archive.infolist() if "/media/" not in part.filename]
            self.size = sum(archive.getinfo(name).file_size for name in names)
            most = limits.UNPACKED_DOCUMENT_BYTES
            limits.check_limit(most - room + self.size, most, str(source), "bytes when unpacked")
            self.has_pictures = len(names) < len(archive.infolist())
            self.parts = {name: archive.read(name) for name in names}
        self._trees: dict[str, Element] = {}
        self.main = next(self._linked("", "officeDocument"), "word/document.xml")
        if self.main not in self.parts:
            raise ClausewiseError(f"{source} is broken or is not what its name says: it has no body. Export it again.")
        sheet = self.part("styles")
        self._styles = {style.get(f"{W}styleId"): style for style in sheet.iter(f"{W}style")}
        self.defaults = sheet.findall("w:docDefaults/w:rPrDefault", SPACES)
        self.set_by_styles = {etree.QName(flag).localname for flag in sheet.iterfind(".//w:rPr/*", SPACES)}
        self._usual = sheet.xpath("string(w:style[@w:type='paragraph'][@w:default]/@w:styleId)", namespaces=SPACES)

    def tree(self, name: str) -> Element:
        """A part's XML. Changes to it are in `packed()`."""
        if name not in self._trees:
            content = self.parts[name]
            for prefix, path in _SHARED.items():
                content = content.replace(f"{_STRICT}/{path.format('')}".encode(), SPACES[prefix].encode())
            parser = etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True)
            self._trees[name] = root = etree.fromstring(content, parser)
            if root.xpath("/*" * (limits.ELEMENT_DEPTH + 1)):
                raise ClausewiseError(
                    f"{self.source} is nested over the limit of {limits.ELEMENT_DEPTH} elements deep."
                )
        return self._trees[name]

    def parts_of(self, kind: str) -> list[Element]:
        """The XML of the body's parts of a kind, such as `header`."""
        names = list(self._linked(self.main, kind)) or [f"word/{kind}.xml"]
        return [self.tree(name) for name in names if name in self.parts]

    def part(self, kind: str) -> Element:
        """The one part of a kind, such as `numbering`, or an empty element."""
        return next(iter(self.parts_of(kind)), etree.Element("none"))

    def embedded(self, link: str) -> bytes | None:
        """The part that a link from the body leads to."""
        return self.parts.get(next(self._linked(self.main, "aFChunk", link), ""))

    def styles(self, name: str | None) -> list[Element]:
        """The style with this id, and then those that it is based on."""
        chain: list[Element] = []
        while (style := self._styles.get(name)) is not None and style not in chain:
            chain.append(style)
            name = value(style, "w:basedOn")
        return chain

    def paragraph_styles(self, paragraph: Element) -> list[Element]:
        """The `styles` of a paragraph."""
        return self.styles(value(paragraph, "w:pPr/w:pStyle") or self._usual)

    def packed(self) -> io.BytesIO:
        """The file as it now is, without its pictures."""
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for name, content in self.parts.items():
                archive.writestr(name, etree.tostring(self._trees[name]) if name in self._trees else content)
        return file

    def _linked(self, origin: str, kind: str, identity: str | None = None) -> Iterator[str]:
        folder, name = posixpath.split(origin)
        links = posixpath.join(folder, "_rels", f"{name}.rels")
        for link in self.tree(links) if links in self.parts else []:
            if link.get("Type", "").endswith(f"/{kind}") and identity in (None, link.get("Id")):
                yield posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
