"""Simplified HTML to blocks of Markdown, by markdownify."""

import re
from collections.abc import Iterator
from typing import Any

from bs4 import Tag
from markdownify import MarkdownConverter

from pipelines.formats.documents.blocks import MARKS, RAISED, Block, table_markdown, visible, with_fractions
from pipelines.formats.documents.html.styles import style
from pipelines.formats.documents.list_numbers import written

# Unicode keeps these for a program's own use. They carry what Markdown could not tell from a page's own words.
_HEADING, _END, _NOTE, _NOTE_END, _BREAK = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3", "\ufdd4"
_OWN = re.compile("[\ufdd0-\ufdd4]")
_FOOTNOTE = re.compile(f"{_NOTE}([^{_NOTE_END}]*){_NOTE_END}")
_PLAIN = "a b strong i em code kbd samp s del hr".split()
_NUMBER_KINDS = {
    "decimal": "1",
    **dict.fromkeys(("lower-alpha", "lower-latin"), "a"),
    **dict.fromkeys(("upper-alpha", "upper-latin"), "A"),
    "lower-roman": "i",
    "upper-roman": "I",
}
_WIDEST_SPAN = 50


def blocks_of(main: Tag) -> Iterator[Block]:
    """The blocks of an element that `simplify` has rewritten. Links and emphasis leave only their words."""
    converter = _Converter(strip=_PLAIN, escape_asterisks=False, escape_underscores=False, wrap=True, wrap_width=None)
    markdown = re.sub(r"(?m)[ \t\xa0]+$", "", re.sub(f"{_BREAK} *", "\n", with_fractions(converter.convert_soup(main))))
    for part in re.split(r"\n{2,}(?! {2}|\n)", markdown):
        text = re.sub(r"\n{3,}", "\n\n", re.sub(r"(?<=\S) {2,}", " ", _FOOTNOTE.sub("", part))).strip()
        if text.startswith((_HEADING, _END)):
            level, _, words = text[1:].partition(" ")
            if words or text.startswith(_END):
                yield Block(_OWN.sub("", words), "heading" if words else "end", int(level))
        elif re.search(rf"[^\W_]|[{MARKS}]", text):
            yield Block(_OWN.sub("", text))
        yield from (Block(note, "footnote") for note in _FOOTNOTE.findall(part) if note)


class _Converter(MarkdownConverter):
    """markdownify calls `convert_NAME` with an element, its content as Markdown, and the names around it."""

    def escape(self, text: str, parent_tags: Any) -> str:
        return _OWN.sub("", visible(text))

    def convert_clausewise_heading(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f"\n\n{_HEADING}{el['level']} {' '.join(text.replace(_BREAK, ' ').split())}\n\n"

    def convert_clausewise_end(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f"\n\n{_END}{el['level']}\n\n"

    def convert_clausewise_footnote(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f"{_NOTE}{text}{_NOTE_END}"

    def convert_clausewise_label(self, el: Tag, text: str, parent_tags: Any) -> str:
        """The number that Word shows for an item takes the place of the one that HTML would count."""
        if el.parent and el.parent.css.match("ol > li"):
            el.parent["clausewise-label"], text = text.strip(), ""
        return text

    def convert_hN(self, n: int, el: Tag, text: str, parent_tags: Any) -> str:
        """A heading that is left stands in an item or a cell, where no section can begin."""
        return self.convert_div(el, text, parent_tags)

    def convert_div(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f"\n\n{text.strip()}\n\n" if text.strip() else ""

    convert_p = convert_blockquote = convert_pre = convert_address = convert_figure = convert_aside = convert_div
    convert_header = convert_footer = convert_details = convert_summary = convert_form = convert_fieldset = convert_div
    convert_legend = convert_center = convert_article = convert_section = convert_dt = convert_dd = convert_div

    def convert_br(self, el: Tag, text: str, parent_tags: Any) -> str:
        return " " if "li" in parent_tags else _BREAK

    def convert_sup(self, el: Tag, text: str, parent_tags: Any) -> str:
        return text.translate(RAISED) if re.fullmatch(r"[\d, ]+", text) else text

    def convert_li(self, el: Tag, text: str, parent_tags: Any) -> str:
        marker = str(el.get("clausewise-label") or _marker(el))
        if not text.strip():
            return ""
        lines = re.sub(r"\n\s*\n(?=(\*|\w{1,5}[.)]) )", "\n", text.strip())
        return f"{marker} " + re.sub(r"\n(?=.)", "\n" + " " * (len(marker) + 1), lines) + "\n"

    def convert_td(self, el: Tag, text: str, parent_tags: Any) -> str:
        el["markdown"] = (
            re.sub(r"(?<![:;,.])\n+ *\* ", "; ", text.replace(_BREAK, " ").strip())
            .removeprefix("* ")
            .replace("\n* ", " ")
        )
        return ""

    convert_th = convert_td

    def convert_tr(self, el: Tag, text: str, parent_tags: Any) -> str:
        return ""

    def convert_table(self, el: Tag, text: str, parent_tags: Any) -> str:
        """A merged cell is repeated wherever it spans, so that each row and column can be read alone."""
        rows: list[dict[int, str]] = [{} for _ in el.find_all("tr")]
        for index, row in enumerate(el.find_all("tr")):
            column = 0
            for cell in row.find_all(["td", "th"]):
                while column in rows[index]:
                    column += 1
                columns = range(column, column + _count(cell, "colspan", _WIDEST_SPAN))
                words = str(cell.get("markdown", ""))
                is_title = len(row.find_all(["td", "th"], limit=2)) == 1 and (cell.name == "th" or not index)
                height = _count(cell, "rowspan", len(rows))
                if cell.get("rowspan") == "0":  # To the end of its group of rows.
                    height += len(row.find_next_siblings("tr"))
                for spanned in rows[index : index + height]:
                    spanned |= dict.fromkeys(columns, "" if is_title and not column else words) | {column: words}
        cells = [[row.get(column, "") for column in range(max(row, default=0) + 1)] for row in rows]
        return f"\n\n{text.strip()}\n\n{table_markdown(cells)}\n\n"


def _count(tag: Tag, attribute: str, most: int) -> int:
    value = str(tag.get(attribute, "")).strip()
    return min(most, max(1, int(value[:9]))) if value.isdecimal() else 1


def _marker(item: Tag) -> str:
    """An item's bullet or number, as the page shows it."""
    listing: Any = item.parent
    styles = f"{style(item, 'list-style')} {style(listing, 'list-style')}".split()
    kind = next((_NUMBER_KINDS[name] for name in styles if name in _NUMBER_KINDS), "")
    if listing.name != "ol" and not kind:
        return "*"
    kind = kind or str(item.get("type") or listing.get("type"))
    step = -1 if listing.has_attr("reversed") else 1
    given = (str(value).strip() for value in (item.get("value"), listing.get("start")))
    number = next((int(value) for value in given if re.fullmatch(r"-?\d{1,9}", value)), None)
    if number is None:
        number = 1 if step > 0 else len(listing.find_all("li", recursive=False))
    listing["start"] = str(number + step)
    return f"({label})" if (label := written(number, kind)).isalpha() else f"{label}."
