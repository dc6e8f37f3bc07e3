"""Rewrites the many ways of building a page as plain headings, paragraphs, lists and tables."""

import itertools
import re

from bs4 import BeautifulSoup, PageElement, Tag

from pipelines.formats.documents.blocks import left_out
from pipelines.formats.documents.html.frame import HEADINGS, link_share
from pipelines.formats.documents.html.passages import Omissions
from pipelines.formats.documents.html.styles import style
from pipelines.formats.documents.html.unseen import MORE, OPENERS
from pipelines.formats.documents.wording import could_be_heading, leads_in, states_rule

HEADING, FOOTNOTE, END = "clausewise-heading", "clausewise-footnote", "clausewise-end"
"""Elements of our own, which `writing.py` turns into blocks of those kinds."""

_FOLD_LEVEL = 10
_CONTENTS = re.compile(r"(?i)\b(contents|this (page|guide|article|section)|jump|skip|go to)\b")
_BLOCKS = ["p", "div", "ul", "ol", "dl", "table"]


def place_footnotes(page: BeautifulSoup, omissions: Omissions) -> None:
    """Move each footnote to where it is cited, without its number, which another section's edit could change."""
    targets = {tag["id"]: tag for tag in page.find_all(id=True)}
    notes: dict[str, str] = {}
    for link in page.select("sup a[href^='#'], a[href^='#']:has(sup), a[role=doc-noteref]"):
        name = "" if link.decomposed else str(link.get("href", ""))[1:]
        note = targets.get(name)
        if note and note.name in ("li", "p", "div", "aside") and 0 < len(link.get_text(strip=True)) <= 12:
            if name not in notes:
                notes[name] = _note_words(note, omissions)
            if not link.decomposed:
                (link.find_parent("sup") or link).insert_after(page.new_tag(FOOTNOTE, string=notes[name]))
                omissions.drop(link, "note mark")
    for name in notes:
        targets[name].extract()


def _note_words(note: Tag, omissions: Omissions) -> str:
    for back_link in note.select("a[href^='#']"):
        if not re.search(r"[^\W\d]{2}", back_link.get_text()):
            omissions.drop(back_link, "note mark")
    words = " ".join(note.get_text(" " if note.select("p ~ p, li, br, td") else "").split())
    if number := re.match(r"\[?\d{1,3}[.)\]]\s", words):
        omissions.append(left_out(number[0], "note mark"))
    return words[number.end() if number else 0 :]


def simplify(main: Tag, page: BeautifulSoup, omissions: Omissions) -> None:
    """Rewrite `main`, a part of `page`."""
    _drop_page_links(main, omissions)
    _unwrap_layout(main)
    _mark_headings(main, page)
    for definitions in main.find_all("dl"):
        _as_list(definitions, page)
    for tag in main.find_all(True):
        if not tag.decomposed and _is_control(tag):
            omissions.drop(tag, "control")
        elif not tag.decomposed and tag.name == "span" and style(tag, "vertical-align") == "super":
            tag.name = "sup"
    # Editors put a nested list beside its item, where it belongs inside.
    for nested in main.select("ul > ul, ul > ol, ol > ul, ol > ol"):
        if item := nested.find_previous_sibling("li"):
            item.append(nested)


def _is_control(tag: Tag) -> bool:
    """A button that stands in a sentence, as a term with a definition does, is part of it."""
    if tag.name == "a":
        return str(tag.get("href", "#")).startswith(("#", "javascript")) and _says_more(tag)
    if tag.name != "button":
        return tag.name in ("title", "select", "textarea")
    is_in_sentence = isinstance(tag.next_sibling, str) and bool(tag.next_sibling.strip()) and not _says_more(tag)
    return not (
        is_in_sentence or tag.find_parent(HEADING) or tag.find(HEADING) or tag.css.match("li > [aria-expanded]")
    )


def _says_more(tag: Tag) -> bool:
    return len(tag.get_text().split()) > 1 and bool(MORE.fullmatch(tag.get_text().strip()))


def _drop_page_links(main: Tag, omissions: Omissions) -> None:
    """Tables of contents, with their lead-ins, and links such as "Back to top" or a heading's "¶"."""
    for box in main.find_all(["ul", "ol", "p"]):
        links = [] if box.decomposed or box.select_one(OPENERS) else box.find_all("a", href=True)
        if links and all(str(link["href"]).startswith("#") for link in links) and link_share(box) > 0.9:
            before = box.find_previous_sibling(True)
            lead_in = before.get_text().strip() if before and before.name == "p" and box.name != "p" else ""
            if before and _CONTENTS.search(lead_in) and not states_rule(lead_in):
                if len(lead_in) < 40:
                    omissions.drop(before, "table of contents")
            elif lead_in.endswith(":") or _is_content(box, lead_in):
                continue
            omissions.drop(box, "table of contents")
    for link in main.select(", ".join(f"{name} a" for name in HEADINGS)):
        if not re.search(r"\w", link.get_text()):
            link.extract()


def _is_content(links: Tag, lead_in: str) -> bool:
    """Whether links within the page are its text: a sentence, or a list under a rule or a section's heading."""
    if links.name == "p":
        return links.get_text().rstrip().endswith(".") and len(links.get_text().split()) > 3
    if links.find_parent(["ul", "ol"]):
        return True  # What holds it was kept.
    heading = links.find_previous(HEADINGS)
    is_in_section = heading is not None and heading.name != "h1" and not _CONTENTS.search(heading.get_text())
    return is_in_section or states_rule(lead_in) or leads_in(lead_in)


def _unwrap_layout(main: Tag) -> None:
    """Tables and lists that only arrange sections on the page."""
    for table in main.find_all("table"):
        rows = [row for row in table.find_all("tr") if row.find_parent("table") is table]
        cells = [list(row.find_all(["td", "th"], recursive=False)) for row in rows]
        is_grid = len(rows) > 1 and any(len(row) > 1 for row in cells)
        has_header = any(cell.name == "th" for row in cells for cell in row)
        holds_sections = not has_header and (
            table.select("td :is(h1, h2, h3)") or (table.table and not _is_filled(cells))
        )
        if table.find_parent("table"):  # A cell holds one line, so each inner row becomes an item.
            for cell in (cell for row in cells for cell in row[:-1]):
                cell.append(": ")
            for paragraph in table.select("td > p:only-child, th > p:only-child"):
                paragraph.unwrap()
            _rename([table], "ul")
            _rename(rows, "li")
            _rename([cell for row in cells for cell in row], "span")
        elif table.get("role") in ("presentation", "none") or holds_sections or not is_grid:
            _rename([table, *rows, *(cell for row in cells for cell in row)], "div")
    for listing in main.find_all(["ul", "ol"]):
        items = listing.find_all("li", recursive=False)
        if items and all(item.select_one(f"h1, h2, h3, h4, h5, h6, {OPENERS}") for item in items):
            _rename([listing, *items], "div")


def _is_filled(cells: list[list[Tag]]) -> bool:
    """Whether a first row has a few words in each cell, as a header has."""
    return bool(cells) and all(0 < len(cell.get_text().split()) < 8 and not cell.table for cell in cells[0])


def _rename(tags: list[Tag], name: str) -> None:
    for tag in tags:
        tag.name = name


def _mark_headings(main: Tag, page: BeautifulSoup) -> None:
    def mark(tag: Tag, level: int) -> None:
        if not tag.find_parent(["li", "td", "th", HEADING]):
            tag.name, tag["level"] = HEADING, str(level)

    headings = main.select("h1, h2, h3, h4, h5, h6, [role=heading]")
    for heading in headings:
        level = heading.name[1] if heading.name in HEADINGS else str(heading.get("aria-level", ""))
        is_title = "document-title" in heading.get_attribute_list("class")
        mark(heading, 0 if is_title else int(level) if level.isdecimal() else 2)
    if len(headings) < 2:
        for paragraph in filter(_is_bold_line, main.find_all("p")):
            before, after = paragraph.find_previous(["p", HEADING]), paragraph.find_next_sibling(True)
            # Bold lines in a row are statements, but for the title. The last heads what follows, unless it was led in.
            earlier = (tag for tag in paragraph.previous_siblings if tag.text.strip())
            lead_in = next(itertools.filterfalse(_is_bold_line, earlier), None)
            is_listed = lead_in is not None and lead_in is not before and lead_in.text.rstrip().endswith(":")
            if after and not (before and (_is_bold_line(after) or is_listed)):
                mark(paragraph, 7 if before else 1)
    for opener in main.select(OPENERS):
        panel = opener.parent if opener.name == "summary" else _panel_of(opener, main)
        if panel and not opener.find(HEADING) and not MORE.fullmatch(opener.get_text().strip()):
            mark(opener, _FOLD_LEVEL + len(opener.find_parents("details")))
            if opener.name == HEADING:
                panel.append(page.new_tag(END, level=str(opener["level"])))


def _is_bold_line(tag: PageElement) -> bool:
    if not isinstance(tag, Tag) or tag.name != "p":
        return False
    words, bold = tag.get_text().strip(), "".join(part.get_text() for part in tag.find_all(["b", "strong"]))
    return could_be_heading(words) and bold.split() == words.split()


def _panel_of(button: Tag, main: Tag) -> Tag | None:
    names = (button.get(name) for name in ("aria-controls", "data-target", "data-bs-target", "href"))
    controlled = str(next(filter(None, names), "")).lstrip("#")
    return main.find(id=controlled) if controlled else button.find_next_sibling(True)


def _as_list(definitions: Tag, page: BeautifulSoup) -> None:
    """Each term and its definitions become one item, "term: definition"."""
    parts = [part for part in definitions.find_all(["dt", "dd"]) if part.find_parent("dl") is definitions]
    if definitions.find(HEADING):
        _rename([definitions, *parts], "div")
        return
    listing, item, previous = page.new_tag("ul"), page.new_tag("li"), ""
    for part in parts:
        if not previous or (previous, part.name) == ("dd", "dt"):
            item = page.new_tag("li")
            listing.append(item)
        else:
            separator = ", " if part.name == "dt" else ":" if previous == "dt" else ";"
            item.append(" " if item.get_text().rstrip().endswith((":", "?", ".")) else f"{separator} ")
        previous, part.name = part.name, "span"
        if (first := part.find(_BLOCKS)) and first.name == "p":
            first.unwrap()
        for button in part.find_all("button") if previous == "dt" else []:
            button.unwrap()
        if (last := next(reversed(list(part.strings)), None)) and hasattr(last, "replace_with"):
            last.replace_with(last.rstrip())
        item.append(part)
    definitions.insert_before(listing)
    definitions.name = "div"
