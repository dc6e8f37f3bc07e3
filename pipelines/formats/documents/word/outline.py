"""Finds a Word file's headings and list items, and writes in the numbers that Word would count for them."""

import re
from collections import defaultdict
from typing import NamedTuple

from lxml import etree

from pipelines.formats.documents.list_numbers import written
from pipelines.formats.documents.word.package import SPACES, Element, Package, W, first_value, switch, text_run, value
from pipelines.formats.documents.word.runs import symbol, words_of
from pipelines.formats.documents.wording import could_be_heading, is_sentence

_LEVELS = 9
_KINDS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_LISTS = {"Bullet": "ul > li", "Number": "ol > li", "Numbered": "ol > li"}
_LEAST_INDENT = 150  # In twentieths of a point.

_PATHS = {
    "Text": "p",
    "Heading0": "h1.document-title",
    **{f"Heading{level}": f"h{level}" for level in range(1, 7)},
    **{f"Heading{level}": f"p[role='heading'][aria-level='{level}']" for level in range(7, 10)},
    **{f"{kind}{depth}": "ul|ol > li > " * depth + path for kind, path in _LISTS.items() for depth in range(_LEVELS)},
}


def style_map(parts: list[Element]) -> str:
    """What mammoth is to make of the styles that `mark_outline` gave these parts."""
    used = {style.get(f"{W}val") for part in parts for style in part.iter(f"{W}pStyle")}
    rules = [f"p.Clausewise{name} => {path}:fresh" for name, path in _PATHS.items() if f"Clausewise{name}" in used]
    return "\n".join([*rules, "r.ClausewiseLabel => clausewise-label"])


class _Item(NamedTuple):
    kind: str
    label: str
    listing: str | None
    level: int
    indent: int | None

    def is_under(self, other: "_Item") -> bool:
        """Within a list its levels decide. Between lists, the eye goes by the indent."""
        if self.listing == other.listing and self.level != other.level:
            return self.level > other.level
        if self.indent is not None and other.indent is not None and abs(self.indent - other.indent) >= _LEAST_INDENT:
            return self.indent > other.indent
        return self.level > other.level


def mark_outline(root: Element, package: Package) -> None:
    """Give each paragraph of a part a style that says what it is, and its number as its first words."""
    numbering, paragraphs = _Numbering(package), list(root.iter(f"{W}p"))
    items = [numbering.count(paragraph) for paragraph in paragraphs]
    has_crosses = any(item and item.label in ("✗", "☒") for item in items)
    above: list[_Item] = []
    for paragraph, item, following in zip(paragraphs, items, [*items[1:], None], strict=False):
        words = words_of(paragraph).strip()
        if not words:
            continue
        level, is_bold = _heading_level(paragraph, package), False
        if item and item.kind == "Numbered":
            level = None if is_sentence(words) or words.endswith(":") else level
            stands_alone = not following or following.is_under(item)
            is_bold = stands_alone and not above and could_be_heading(words) and _is_bold(paragraph)
        if item and item.label and (item.kind == "Numbered" or has_crosses):
            paragraph.insert(0, _label_run(item.label, is_bold))
        if not item or level is not None or is_bold:
            above.clear()
            _set_style(paragraph, "Text" if level is None else f"Heading{level}")
            continue
        if (
            paragraph.getprevious() is None or paragraph.getprevious().tag != f"{W}p"
        ):  # A cell's first, or after a table.
            above.clear()
        while above and not item.is_under(above[-1]):
            above.pop()
        _set_style(paragraph, f"{item.kind}{min(len(above), _LEVELS - 1)}")
        above.append(item)


class _Numbering:
    """Counts through the lists. Those that share a definition share their count, unless one says where it starts."""

    def __init__(self, package: Package) -> None:
        root, self._package = package.part("numbering"), package
        self._lists = {listing.get(f"{W}numId"): listing for listing in root.iter(f"{W}num")}
        self._definitions = {part.get(f"{W}abstractNumId"): part for part in root.iter(f"{W}abstractNum")}
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str | None, int]] = set()

    def count(self, paragraph: Element) -> _Item | None:
        """The next item, if the paragraph is one."""
        styles = self._package.paragraph_styles(paragraph)
        if paragraph.xpath("w:pPr/w:rPr[w:del or w:moveFrom]", namespaces=SPACES):
            return None
        identity = first_value([paragraph, *styles], "w:pPr/w:numPr/w:numId")
        named = re.fullmatch(r"(?i)list (bullet|number) ?(\d)?", first_value(styles, "w:name") or "")
        definition = self._definition(identity)
        if definition is None:
            if not named or identity == "0":
                return None
            return _Item(named[1].title(), "", None, int(named[2] or 1) - 1, _indent([paragraph, *styles]))
        depth = self._depth(paragraph, styles, definition)
        formats = self._formats(identity, definition, depth)
        is_own = value(paragraph, "w:pPr/w:numPr/w:numId") is not None
        indent = _indent([paragraph, *formats, *styles] if is_own else [paragraph, *styles, *formats])
        label, kind = first_value(formats, "w:lvlText"), first_value(formats, ".//w:numFmt")
        level = depth or (int(named[2]) - 1 if named and named[2] else 0)
        if kind == "bullet" or not formats:
            font = first_value(formats, "w:rPr/w:rFonts", "ascii")
            mark = symbol(font, label[0]) or label if label else ""
            return _Item("Bullet", mark if mark in tuple("✓✔☑✗☒") else "", identity, level, indent)
        self._advance(identity, definition, depth)
        is_legal = bool(switch(formats, "w:isLgl"))
        label = re.sub(
            r"%([1-9])",
            lambda part: self._written(identity, definition, int(part[1]) - 1, is_legal),
            f"%{depth + 1}." if label is None else label,
        ).strip()
        return _Item("Numbered", label, identity, level, indent) if label else None

    def _definition(self, identity: str | None) -> Element | None:
        definition = self._definitions.get(value(self._lists.get(identity), "w:abstractNumId"))
        if link := value(definition, "w:numStyleLink"):
            linked = self._lists.get(first_value(self._package.styles(link), "w:pPr/w:numPr/w:numId"))
            return self._definitions.get(value(linked, "w:abstractNumId"), definition)
        return definition

    def _depth(self, paragraph: Element, styles: list[Element], definition: Element) -> int:
        by_style = {value(level, "w:pStyle"): level.get(f"{W}ilvl") for level in definition.iter(f"{W}lvl")}
        linked = (by_style.get(style.get(f"{W}styleId")) or value(style, "w:pPr/w:numPr/w:ilvl") for style in styles)
        return int(value(paragraph, "w:pPr/w:numPr/w:ilvl") or next(filter(None, linked), 0))

    def _formats(self, identity: str | None, definition: Element, depth: int) -> list[Element]:
        own = self._lists[identity].findall(f"w:lvlOverride[@w:ilvl='{depth}']/w:lvl", SPACES)
        return [*own, *definition.findall(f"w:lvl[@w:ilvl='{depth}']", SPACES)]

    def _start(self, identity: str | None, definition: Element, depth: int) -> int:
        return int(
            self._restart(identity, depth) or first_value(self._formats(identity, definition, depth), "w:start") or 1
        )

    def _restart(self, identity: str | None, depth: int) -> str | None:
        return value(self._lists[identity], f"w:lvlOverride[@w:ilvl='{depth}']/w:startOverride")

    def _advance(self, identity: str | None, definition: Element, depth: int) -> None:
        counts = self._counts[definition]
        if (identity, depth) not in self._begun and self._restart(identity, depth):
            counts.pop(depth, None)
        self._begun.add((identity, depth))
        for outer in range(min(depth, _LEVELS)):
            counts.setdefault(outer, self._start(identity, definition, outer))
        counts[depth] = counts[depth] + 1 if depth in counts else self._start(identity, definition, depth)
        for inner in [inner for inner in counts if inner > depth]:
            if depth < int(first_value(self._formats(identity, definition, inner), "w:lvlRestart") or inner):
                del counts[inner]

    def _written(self, identity: str | None, definition: Element, depth: int, is_legal: bool) -> str:
        number = self._counts[definition].get(depth, 1)
        kind = "decimal" if is_legal else first_value(self._formats(identity, definition, depth), ".//w:numFmt") or ""
        if kind.endswith("Letter") and 0 < number < 1000:  # After z, Word has aa, bb and cc.
            return written((number - 1) % 26 + 1, _KINDS[kind]) * ((number - 1) // 26 + 1)
        return (
            ""
            if kind in ("none", "bullet")
            else written(number, _KINDS.get(kind, "")).zfill(2 * (kind == "decimalZero"))
        )


def _indent(elements: list[Element]) -> int | None:
    found = (value(element, "w:pPr/w:ind", side) for element in elements for side in ("left", "start"))
    return next((int(indent) for indent in found if indent and indent.removeprefix("-").isdecimal()), None)


def _heading_level(paragraph: Element, package: Package) -> int | None:
    """By the paragraph's own outline level, or the name or outline level of the nearest style. A title has 0."""
    for element in [paragraph, *package.paragraph_styles(paragraph)]:
        name = value(element, "w:name") or ""
        if named := re.fullmatch(r"(?i)heading ?([1-9])?", name):
            return int(named[1] or 1)
        if name.lower() == "title":
            return 0 if value(paragraph, "w:pPr/w:pStyle") == element.get(f"{W}styleId") else None
        if level := value(element, "w:pPr/w:outlineLvl"):
            return (
                int(level) + 1 if 0 <= int(level) < _LEVELS and not is_sentence(words_of(paragraph).strip()) else None
            )
    named = re.fullmatch(r"Heading([1-9])?", value(paragraph, "w:pPr/w:pStyle") or "")
    return int(named[1] or 1) if named else None


def _is_bold(paragraph: Element) -> bool:
    return all(switch([run], "w:rPr/w:b") for run in paragraph.iter(f"{W}r") if words_of(run).strip())


def _label_run(label: str, is_bold: bool) -> Element:
    run = text_run(f"{label} ")
    properties = etree.SubElement(run, f"{W}rPr")
    etree.SubElement(properties, f"{W}rStyle", {f"{W}val": "ClausewiseLabel"})
    etree.SubElement(properties, f"{W}b", {f"{W}val": str(int(is_bold))})
    return run


def _set_style(paragraph: Element, name: str) -> None:
    properties = paragraph.find(f"{W}pPr")
    if properties is None:
        properties = etree.SubElement(paragraph, f"{W}pPr")
    etree.strip_elements(properties, f"{W}pStyle", f"{W}numPr")
    etree.SubElement(properties, f"{W}pStyle", {f"{W}val": f"Clausewise{name}"})
