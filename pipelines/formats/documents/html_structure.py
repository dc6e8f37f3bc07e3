"""Rewrites the many ways of building a page as plain headings, paragraphs, lists and tables."""

import re

from bs4 import BeautifulSoup, Tag

from pipelines.formats.documents.blocks import could_be_heading
from pipelines.formats.documents.html_frame import HEADINGS, OPENERS, link_share

HEADING, FOOTNOTE, END = "clausewise-heading", "clausewise-footnote", "clausewise-end"
"""Elements of our own, which `html_markdown.py` turns into blocks of those kinds."""

_FOLD_LEVEL = 10
_NAMES_NOTHING = re.compile(r"(?i)\W*((read|show|see|learn|expand|open|hide) ?)?(more|less|all)?\W*")
_BLOCKS = ["p", "div", "ul", "ol", "dl", "table"]


def place_footnotes(page: BeautifulSoup) -> None:
    """Move each footnote to where it is cited, without its number, which another section's edit could change."""
    targets = {tag["id"]: tag for tag in page.find_all(id=True)}
    notes: dict[str, Tag] = {}
    for link in page.select("sup a[href^='#'], a[href^='#']:has(sup), a[role=doc-noteref]"):
        name = str(link.get("href", ""))[1:]
        note = targets.get(name)
        if note and note.name in ("li", "p", "div", "aside") and len(link.get_text(strip=True)) <= 12:
            for back_link in note.select("a[href^='#']"):
                if not re.search(r"[^\W\d]{2}", back_link.get_text()):
                    back_link.extract()
            words = re.sub(r"^\s*\[?\d{1,3}[.)\]]\s", "", " ".join(note.get_text(" " * len(note("p")[1:2])).split()))
            (link.find_parent("sup") or link).insert_after(page.new_tag(FOOTNOTE, string=words))
            link.extract()
            notes[name] = note
    for note in notes.values():
        note.extract()


def simplify(main: Tag, page: BeautifulSoup) -> Tag:
    """Rewrite and return `main`, a part of `page`."""
    _drop_page_links(main)
    _unwrap_layout(main)
    _mark_headings(main, page)
    for definitions in main.find_all("dl"):
        _as_list(definitions, page)
    for control in main.find_all(["button", "title"]):
        if not control.find_parent(HEADING) and not control.find(HEADING):
            control.extract()
    # Editors put a nested list beside its item, where it belongs inside.
    for nested in main.select("ul > ul, ul > ol, ol > ul, ol > ol"):
        if item := nested.find_previous_sibling("li"):
            item.append(nested)
    return main


def _drop_page_links(main: Tag) -> None:
    """Tables of contents, with their lead-ins, and links such as "Back to top" or a heading's "¶"."""
    for box in main.find_all(["ul", "ol", "p"]):
        links = [] if box.select_one(OPENERS) else box.find_all("a", href=True)
        if links and all(str(link["href"]).startswith("#") for link in links) and link_share(box) > 0.9:
            before = box.find_previous_sibling(True)
            lead_in = before.get_text().strip() if before and before.name == "p" and box.name != "p" else ""
            if before and re.search(r"(?i)\b(contents|this (page|guide|article|section)|jump|skip|go to)\b", lead_in):
                if len(lead_in) < 40:
                    before.extract()
            elif lead_in.endswith(":"):
                continue
            box.extract()
    for link in main.select(", ".join(f"{name} a" for name in HEADINGS)):
        if not re.search(r"\w", link.get_text()):
            link.extract()


def _unwrap_layout(main: Tag) -> None:
    """Tables and lists that only arrange sections on the page."""
    for table in main.find_all("table"):
        rows = [row for row in table.find_all("tr") if row.find_parent("table") is table]
        cells = [row.find_all(["td", "th"], recursive=False) for row in rows]
        is_grid = len(rows) > 1 and any(len(row) > 1 for row in cells)
        holds_sections = table.find("table") or (table.select("td :is(h1, h2, h3)") and not table.find("th"))
        if table.get("role") in ("presentation", "none") or holds_sections or not is_grid:
            for part in [table, *rows, *(cell for row in cells for cell in row)]:
                part.name = "div"
    for listing in main.find_all(["ul", "ol"]):
        items = listing.find_all("li", recursive=False)
        if items and all(item.select_one(f"h1, h2, h3, h4, h5, h6, {OPENERS}") for item in items):
            for part in [listing, *items]:
                part.name = "div"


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
        for paragraph in main.find_all("p"):
            words = paragraph.get_text().strip()
            bold = "".join(part.get_text() for part in paragraph.find_all(["b", "strong"]))
            if could_be_heading(words) and bold.split() == words.split() and paragraph.find_next_sibling(True):
                mark(paragraph, 7 if paragraph.find_previous(["p", HEADING]) else 1)
    for opener in main.select(OPENERS):
        panel = opener.parent if opener.name == "summary" else _panel_of(opener, main)
        if panel and not opener.find(HEADING) and not _NAMES_NOTHING.fullmatch(opener.get_text().strip()):
            mark(opener, _FOLD_LEVEL + len(opener.find_parents("details")))
            if opener.name == HEADING:
                panel.append(page.new_tag(END, level=str(opener["level"])))


def _panel_of(button: Tag, main: Tag) -> Tag | None:
    names = (button.get(name) for name in ("aria-controls", "data-target", "data-bs-target", "href"))
    controlled = str(next(filter(None, names), "")).lstrip("#")
    return main.find(id=controlled) if controlled else button.find_next_sibling(True)


def _as_list(definitions: Tag, page: BeautifulSoup) -> None:
    """Each term and its definitions become one item, "term: definition"."""
    parts = [part for part in definitions.find_all(["dt", "dd"]) if part.find_parent("dl") is definitions]
    if definitions.find(HEADING):
        for part in [definitions, *parts]:
            part.name = "div"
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
