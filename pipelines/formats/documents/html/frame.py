"""Tells a web page's content from its frame: the menus, banners and footers around it."""

import re

from bs4 import BeautifulSoup, Tag

from pipelines.formats.documents.html.passages import Omissions, passages
from pipelines.formats.documents.html.unseen import FOLDING, OPENERS, name_words, names
from pipelines.formats.documents.wording import COPYRIGHT, leads_in, states_rule

HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]

_FRAME_ROLES = {"navigation", "banner", "contentinfo", "search", "dialog", "alertdialog", "menu", "menubar", "toolbar"}
# Words in a class, id or label: those that only a frame has, those of a box beside the text, and those that content can
# have too, as "share schemes" does.
_FRAME_WORDS = re.compile(
    r"\b(breadcrumbs?|skip ?(links?|to|nav)|navbar|masthead|pagination|back to top|onetrust|cookiebot"
    r"|(cookies?|consent|gdpr) ?(banner|bar|notice|consent|popup|message|law|notification)"
    r"|(site|global) ?(header|footer|banner|nav|alert))\b"
)
_SIDE_WORDS = re.compile(r"\b(side ?bar|newsletter|subscribe|promo|ads?|advert\w*|modal|popup|comments|chat)\b")
_EDGE_WORDS = re.compile(r"\b((top|side|main|sub)?(nav|menu)|navigation|footer|copyright|related|cookies?|gdpr)\b")
_DOUBTFUL_WORDS = re.compile(
    r"\b(consent|(top|tool)?bar|header|banner|share|sharing|social|feedback|helpful|votes?|toc|search|survey|print)\b"
)
_MENU_LABEL = re.compile(r"(?i)\b(more|related|also|links|menu|navigation|popular|follow|share|explore|elsewhere)\b")
_MAIN_NAMES = re.compile(r"(?i)^(main|(main|page|primary)?[-_]?content)$")
_BOXES = ["div", "section", "aside", "header", "footer", "form", "ul", "ol", "p", "table", "td", "center"]


def main_part(page: BeautifulSoup, omissions: Omissions) -> Tag:
    """The element that holds the page's content, with the frame taken out of it."""
    body = page.body or page
    declared = max(page.select("main, [role=main]"), key=_prose_length, default=None)
    main = declared if declared and _prose_length(declared) else _likely_main(body)
    title = _title(page, main)
    if title and not _holds(main, title):
        main.insert(0, title.extract())
    prose, is_bare = _prose_length(main), main is not declared and main.name != "article"
    for tag in main.find_all(True):
        if tag.decomposed or tag is title or not _is_frame(tag, is_bare, prose):
            continue
        if title and _holds(tag, title):
            if tag.name == "header" or _prose_length(tag) < prose / 2:
                _keep_only_title(tag, title, omissions)
        elif is_bare or not any(map(states_rule, passages(tag))):
            omissions.drop(tag, "page frame")
    if is_bare and title:
        _drop_before(title, main, omissions)
    if main is not page:
        main.extract()
        omissions.empty(page, "page frame")
    return main


def link_share(tag: Tag) -> float:
    """How much of an element's text is in links and buttons, from 0 to 1."""
    return 1 - _prose_length(tag) / max(1, _length(tag))


def _likely_main(body: Tag) -> Tag:
    """An article or a box named as the content, if it has most of the prose."""
    articles = [article for article in body.find_all("article") if not article.find_parent("article")]
    named = body.find_all(id=_MAIN_NAMES) + body.find_all(class_=_MAIN_NAMES)
    candidates = [tag for group in (articles, named) for tag in group if _is_alone_among(tag, group)]
    return next((tag for tag in candidates if _prose_length(tag) > 0.6 * _prose_length(body)), body)


def _is_alone_among(tag: Tag, group: list[Tag]) -> bool:
    return all(other is tag or _holds(tag, other) or not _prose_length(other) for other in group)


def _title(page: BeautifulSoup, main: Tag) -> Tag | None:
    """The page's own top heading, as against the site's name."""
    tab_title = " ".join(page.title.get_text().split()) if page.title else ""
    headings = [tag for tag in page.find_all("h1") if _prose_length(tag) and not tag.find_parent(["nav", "dialog"])]
    inside = [tag for tag in headings if _holds(main, tag) and not any(map(_is_site_header, tag.parents))]
    named = [tag for tag in headings if tab_title.startswith(" ".join(tag.get_text().split())) or not tab_title]
    return next(iter(inside + named), None)


def _is_site_header(tag: Tag) -> bool:
    if tag.name == "header":
        return not tag.find_parent(["main", "article", "section"])
    return tag.get("role") == "banner" or names(tag).strip() in ("header", "masthead", "logo", "banner")


def _is_frame(tag: Tag, is_bare: bool, prose: int) -> bool:
    """`is_bare` says that nothing marked the content, so more is in doubt. `prose` is the length of all the text."""
    if tag.name in ("nav", "dialog", "search") or tag.get("role") in _FRAME_ROLES:
        return True
    if tag.name not in (*_BOXES, "a", "span") or _prose_length(tag) > prose / 2 or _is_led_in(tag):
        return False
    words = names(tag)
    if _FRAME_WORDS.search(words):
        return True
    if tag.name not in _BOXES or _is_named_after_heading(tag) or _is_only_heading(tag):
        return False
    is_edge = tag.name in ("aside", "footer") or tag.get("role") == "complementary" or _EDGE_WORDS.search(words)
    is_side = _SIDE_WORDS.search(words) or (is_bare and (is_edge or _is_site_header(tag)))
    if is_side and not _is_among_prose(tag):
        return True
    if is_side or is_edge or tag.name in ("header", "form") or _DOUBTFUL_WORDS.search(words):
        has_buttons = any(not button.css.match(OPENERS) for button in tag.find_all("button"))
        is_control = tag.name == "form" or has_buttons or "cookie" in words
        return link_share(tag) > 0.5 or (is_control and _prose_length(tag) < 400) or _is_small_print(tag)
    is_menu = len(tag.find_all("a", href=True, limit=2)) > 1 and link_share(tag) > 0.8 and not tag.select_one(OPENERS)
    return is_bare and ((is_menu and not _is_among_prose(tag) and not _is_introduced(tag)) or _is_small_print(tag))


def _is_only_heading(tag: Tag) -> bool:
    """As the header of a card or a fold-out is. If nothing follows it, it is dropped later."""
    heading = tag.find(HEADINGS) or tag.find(["button", "a"], attrs={"aria-expanded": True})
    return heading is not None and _length(heading) > 0.8 * _length(tag)


def _is_small_print(tag: Tag) -> bool:
    return _length(tag) < 200 and not tag.find(HEADINGS) and bool(COPYRIGHT.search(tag.get_text(" ")))


def _is_led_in(tag: Tag) -> bool:
    before = tag.find_previous_sibling(True)
    is_list = tag.name in ("ul", "ol") or (tag.name == "div" and tag.find(["ul", "ol"], recursive=False) is not None)
    return before is not None and is_list and before.get_text().rstrip().endswith(":")


def _is_introduced(links: Tag) -> bool:
    """Whether a box of links is in a table with a header, or under words that do not call it a menu."""
    table = links if links.name == "table" else links.find_parent("table")
    if table and table.tr and table.tr.find("th", recursive=False):
        return True
    words = (links.find("a", href=True) or links).find_previous(string=re.compile(r"\w"))
    label = words.find_parent(["p", "a", *HEADINGS]) if words else None
    if label is None or label.name == "a":
        return False
    text = label.get_text()
    if label.name != "p":
        return not _MENU_LABEL.search(text) and (label.name != "h1" or label.parent is links.parent)
    return states_rule(text) or (not _MENU_LABEL.search(text) and (leads_in(text) or label.parent is links.parent))


def _is_among_prose(tag: Tag) -> bool:
    """Whether an element stands in the run of the text, as a callout or the heading of a fold-out does."""
    if tag.find_parent(["article", "section", "details", "li"]) or FOLDING.search(names(tag)):
        return True
    before, after = tag.find_previous_sibling(True), tag.find_next_sibling(True)
    if tag.name in ("ul", "ol") and before and not _EDGE_WORDS.search(names(tag)):
        return before.name == "p" or (before.name in HEADINGS and after is not None)
    return tag.name != "footer" and all(side and side.name in ("p", "ul", "ol", *HEADINGS) for side in (before, after))


def _is_named_after_heading(tag: Tag) -> bool:
    """As `<section id="cookies"><h2>Cookies</h2>` is, in a privacy policy."""
    heading = tag.find(HEADINGS)
    words = name_words(str(tag.get("id", "")))
    is_named = heading is not None and bool(words) and words in name_words(heading.get_text())
    return is_named and link_share(tag) < 0.5 and not tag.find("button")


def _keep_only_title(box: Tag, title: Tag, omissions: Omissions) -> None:
    if _is_site_header(box) or link_share(box) > 0.5 or box.name == "nav":
        box.insert_before(title.extract())
        omissions.drop(box, "page frame")


def _drop_before(title: Tag, main: Tag, omissions: Omissions) -> None:
    """Remove what stands above the title, unless that is much of the page."""
    branches = [title, *(parent for parent in title.parents if _holds(main, parent))]
    earlier = [element for branch in branches for element in branch.previous_siblings]
    length = sum(
        _prose_length(element) if isinstance(element, Tag) else len(element.text.strip()) for element in earlier
    )
    if length < _prose_length(main) / 2:
        for element in earlier:
            omissions.drop(element, "page frame")


def _holds(box: Tag, tag: Tag) -> bool:
    return any(parent is box for parent in tag.parents)


def _length(tag: Tag) -> int:
    return sum(map(len, tag.stripped_strings))


def _prose_length(tag: Tag) -> int:
    controls = (control for control in tag.find_all(["a", "button"]) if control.name == "button" or control.get("href"))
    return max(0, _length(tag) - sum(map(_length, controls)))
