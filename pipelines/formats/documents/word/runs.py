"""Rewrites a Word file's text as Word shows it, in the plain runs that mammoth reads."""

import itertools
import re
from collections.abc import Iterator

from lxml import etree
from mammoth.docx.dingbats import dingbats

from pipelines.formats.documents.blocks import Block, Reason, accounted_for, grouped
from pipelines.formats.documents.word.package import (
    SPACES,
    Element,
    M,
    Package,
    W,
    first_value,
    switch,
    text_run,
    value,
)

_WRAPPERS = [
    f"{W}{name}" for name in "sdt sdtContent fldSimple smartTag customXml dir bdo moveTo ruby rubyBase".split()
]
_TEXTS = ("{*}t", f"{W}delText")
_USUAL_MARKS = str.maketrans("🗶🗴🗷🗵🗹🗸", "✗✗☒☒☑✓")
_UNREAD = {
    "a chart": ".//*[local-name()='graphicData'][contains(@uri, '/chart')]",
    "a SmartArt diagram": ".//*[local-name()='graphicData'][contains(@uri, '/diagram')]",
    "an embedded object": ".//*[local-name()='OLEObject'] | .//w:objectEmbed | .//w:control",
    "a link to a subdocument": ".//w:subDoc",
    "a picture that fills a page": ".//*[local-name()='extent'][@cx > 4500000][@cy > 7000000]",
    "a symbol of an unknown font": ".//w:sym",
}
_FORMULAS = {
    "f": "{num}/{den}",
    "sSup": "{e}^{sup}",
    "sSub": "{e}_{sub}",
    "sSubSup": "{e}_{sub}^{sup}",
    "limLow": "{e}_{lim}",
    "limUpp": "{e}^{lim}",
}


def words_of(element: Element) -> str:
    """All the text in an element, with a space between paragraphs."""
    parts = element.iter(*_TEXTS, f"{W}p", f"{W}tab", f"{W}br")
    return "".join(part.text or "" if part.tag.endswith(("}t", "}delText")) else " " for part in parts)


def symbol(font: str | None, character: str) -> str | None:
    """What a character stands for in a font of symbols, such as Wingdings."""
    code = dingbats.get((font, ord(character) - 0xF000 * (ord(character) >> 8 == 0xF0)))
    return chr(code).translate(_USUAL_MARKS) if code else None


def show_as_word_does(root: Element, package: Package) -> Iterator[Block]:
    """Rewrite a part. It gives the part's passages, those that were left out, and warnings."""
    for choice in list(root.iter("{*}AlternateContent")):
        shown = next(itertools.chain(choice.iterfind("{*}Fallback"), choice), None)
        choice[:] = [] if shown is None else list(shown)
    etree.strip_tags(root, "{*}AlternateContent")
    _write_boxes_and_symbols(root)
    for reason, words in _take_unseen(root, package):
        yield from accounted_for(words, reason)
    for box in reversed(list(root.iter(f"{W}txbxContent"))):
        anchor = next(box.iterancestors(f"{W}p"), box)
        for part in list(reversed(box)):
            anchor.addnext(part)
    yield from (Block(_own_words(paragraph), "source") for paragraph in root.iter(f"{W}p"))
    for what, path in _UNREAD.items():
        if root.xpath(path, namespaces=SPACES):
            yield Block(f"it has {what}, which is not read", "warning")
    for formula in root.xpath(".//m:oMathPara | .//m:oMath[not(ancestor::m:oMathPara)]", namespaces=SPACES):
        formula.getparent().replace(formula, text_run(_linear(formula)))
    etree.strip_elements(root, f"{W}sdtPr", f"{W}sdtEndPr")
    etree.strip_tags(root, *_WRAPPERS)
    _square_rows(root)


def _own_words(paragraph: Element) -> str:
    """A formula's parts are set apart, as they will be when it is written on one line."""
    texts = paragraph.iter(*_TEXTS, f"{W}tab", f"{W}br", f"{W}cr", f"{W}noBreakHyphen", f"{W}footnoteReference")
    return "".join(text.text or "" if text.tag == f"{W}t" else f" {text.text or ''} " for text in texts)


def _write_boxes_and_symbols(root: Element) -> None:
    for box in root.xpath(".//w:sdt/w:sdtPr/*[local-name()='checkbox']", namespaces=SPACES):
        is_ticked = box.xpath("*[local-name()='checked'][not(@*) or @*='1' or @*='true']")
        for glyph in itertools.islice(box.getparent().getparent().iter(f"{W}t", f"{W}sym"), 1):
            glyph.tag, glyph.text = f"{W}t", "☒" if is_ticked else "☐"
    for choices in root.iter(f"{W}ddList"):
        entries = [entry.get(f"{W}val") for entry in choices.iter(f"{W}listEntry")]
        chosen = int(value(choices, "w:result") or value(choices, "w:default") or 0)
        next(choices.iterancestors(f"{W}r")).extend(text_run("".join(entries[chosen : chosen + 1])))
    for text in root.xpath(".//w:r[w:rPr/w:rFonts]/w:t[text()]", namespaces=SPACES):
        font = value(text.getparent(), "w:rPr/w:rFonts", "ascii")
        text.text = "".join(symbol(font, character) or character for character in text.text)
    for mark in list(root.iter(f"{W}sym")):
        if character := symbol(mark.get(f"{W}font"), chr(int(mark.get(f"{W}char", "0"), 16))):
            mark.tag, mark.text = f"{W}t", character
    for gap in root.xpath(".//w:cr | .//w:ptab | .//w:br[@w:type='page' or @w:type='column']", namespaces=SPACES):
        gap.tag, gap.text = (f"{W}br", None) if gap.tag == f"{W}cr" else (f"{W}t", " ")


def _take_unseen(root: Element, package: Package) -> Iterator[tuple[Reason, str]]:
    whole: dict[str, Reason] = {
        ".//w:del[*] | .//w:moveFrom[*] | .//w:tr[w:trPr/w:del] | .//w:tc[w:tcPr/w:cellDel]/*[not(self::w:tcPr)]": (
            "struck out"
        ),
        ".//w:sdt[w:sdtPr/w:showingPlcHdr]//w:r": "control",
        ".//w:rt": "hidden",
    }
    for path, reason in whole.items():
        for element in reversed(root.xpath(path, namespaces=SPACES)):
            yield reason, words_of(element)
            element.getparent().remove(element)
    for paragraph in list(root.iter(f"{W}p")):
        styles = package.paragraph_styles(paragraph)
        if re.fullmatch(r"(?i)toc (\d|heading)", first_value(styles, "w:name") or ""):
            yield "table of contents", words_of(paragraph)
            paragraph.clear()
        runs = [run for run in paragraph.iter(f"{W}r", f"{M}r") if next(run.iterancestors(f"{W}p"), None) is paragraph]
        tables = package.styles(
            first_value(itertools.islice(paragraph.iterancestors(f"{W}tbl"), 1), "w:tblPr/w:tblStyle")
        )
        for unseen, group in itertools.groupby(runs, key=lambda run: _settle(run, [styles, tables], package)):
            if unseen:
                taken = list(group)
                yield unseen, "".join(map(words_of, taken))
                for run in taken:
                    run[:] = run.findall(f"{W}fldChar")  # A field's ends must stay in pairs.
        mark = paragraph.find(f"{W}pPr")
        if mark is not None and not words_of(paragraph).strip() and _settle(mark, [styles], package) == "hidden":
            paragraph.clear()  # It takes no number.


def _settle(run: Element, inherited: list[list[Element]], package: Package) -> Reason | None:
    """Why a run is not to be read, if it is not. One that its style raises is marked as raised itself."""
    layers = [package.styles(value(run, "w:rPr/w:rStyle")), *inherited, package.defaults]

    def has(name: str) -> bool:
        if (own := switch([run], f"w:rPr/w:{name}")) is not None or name not in package.set_by_styles:
            return bool(own)
        by_style = [on for styles in layers if (on := switch(styles, f"w:rPr/w:{name}")) is not None]
        # Word lets one style undo another's hiding or single line, as italics in italics are upright.
        return any(by_style[:1]) if name == "dstrike" else sum(by_style) % 2 == 1

    is_raised = first_value(layers[0], "w:rPr/w:vertAlign") == "superscript" and run.find(f"{W}t") is not None
    is_raised |= bool(re.fullmatch(r"[4-9]|\d\d", value(run, "w:rPr/w:position") or ""))  # In half points.
    if is_raised and value(run, "w:rPr/w:vertAlign") is None:
        etree.SubElement(run.find(f"{W}rPr"), f"{W}vertAlign", {f"{W}val": "superscript"})
    if has("vanish") or _is_white_on_white(run, layers):
        return "hidden"
    return "struck out" if has("strike") or has("dstrike") else None


def _is_white_on_white(run: Element, layers: list[list[Element]]) -> bool:
    """Only beside darker words: a paragraph that is all white may stand on a picture."""
    if (value(run, "w:rPr/w:color") or "").upper() != "FFFFFF":
        return False
    dark = "w:r[w:t][not(w:rPr/w:color[translate(@w:val, 'f', 'F')='FFFFFF'])]"
    grounds = "ancestor::w:tc | ancestor::w:txbxContent | ..//w:shd[not(@w:fill='auto')] | w:rPr/w:highlight"
    is_shaded = any(style.find(".//w:shd", SPACES) is not None for styles in layers for style in styles)
    return not is_shaded and bool(run.xpath(f"../{dark} and not({grounds})", namespaces=SPACES))


def _linear(formula: Element) -> str:
    """An equation on one line."""
    name = etree.QName(formula).localname
    if name == "t":
        return formula.text or ""
    children = [child for child in formula if not child.tag.endswith("Pr")]
    texts = [_linear(child) for child in children]
    parts = {etree.QName(child).localname: grouped(text) for child, text in zip(children, texts, strict=True)}
    if name in _FORMULAS:
        return " " * (name == "f") + _FORMULAS[name].format_map(
            dict.fromkeys(("num", "den", "sub", "sup", "e"), "") | parts
        )
    if name == "rad":
        return f"{parts['e']}^(1/{parts['deg']})" if parts.get("deg") else f"√{parts['e']}"
    if name == "nary":
        bounds = "".join(sign + parts[side] for sign, side in (("_", "sub"), ("^", "sup")) if parts.get(side))
        return f"{value(formula, 'm:naryPr/m:chr') or '∫'}{bounds} {parts['e']}"
    if name == "d":
        given = (value(formula, f"m:dPr/m:{side}Chr") for side in ("beg", "sep", "end"))
        start, between, end = (usual if sign is None else sign for sign, usual in zip(given, "(|)", strict=True))
        return start + between.join(texts) + end
    return {"eqArr": "; ", "m": "; ", "oMathPara": "; ", "mr": ", ", "func": " "}.get(name, "").join(texts)


def _square_rows(root: Element) -> None:
    """Give each cell its column, where a row starts late or merges its cells in Word's older way."""
    for row in root.iter(f"{W}tr"):
        for cell in row.xpath(
            "w:tc[w:tcPr/w:hMerge[not(@w:val='restart')]][preceding-sibling::w:tc]", namespaces=SPACES
        ):
            first = next(cell.itersiblings(f"{W}tc", preceding=True))
            _set_span(first, sum(int(value(part, "w:tcPr/w:gridSpan") or 1) for part in (first, cell)))
            row.remove(cell)
        if skipped := int(value(row, "w:trPr/w:gridBefore") or 0):
            row.insert(0, etree.Element(f"{W}tc"))
            _set_span(row[0], skipped)
    for parent in root.iter(f"{W}tbl", f"{W}tr"):
        for bookmark in parent.findall(f"{W}bookmarkStart"):  # mammoth merges no cells in a table that has one.
            parent.remove(bookmark)


def _set_span(cell: Element, columns: int) -> None:
    if cell.find(f"{W}tcPr") is None:
        cell.insert(0, etree.Element(f"{W}tcPr"))
    cell.find(f"{W}tcPr").insert(0, etree.Element(f"{W}gridSpan", {f"{W}val": str(columns)}))
