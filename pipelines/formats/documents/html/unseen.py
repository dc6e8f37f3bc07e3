"""Takes out of a page what its reader does not see, or sees struck out. What a click unfolds stays."""

import re

from bs4 import BeautifulSoup, Tag

from pipelines.formats.documents.blocks import MARKS
from pipelines.formats.documents.html.passages import Omissions, passages
from pipelines.formats.documents.html.styles import style
from pipelines.formats.documents.wording import states_rule

OPENERS = "summary, :is(button, a, [role=button]):is([aria-expanded], [aria-controls], [data-toggle], [data-bs-toggle])"
"""Selects what a reader clicks to unfold some text."""
FOLDING = re.compile(r"accordion|collaps|panel|\btabs?\b|answer|faq|expand|toggle")
"""Words in the `names` of a fold-out."""
MORE = re.compile(r"(?i)\W*((read|show|see|view|learn|expand|open|hide) ?)?(more|less|all|full text)?\W*")
"""A label that says nothing of what it unfolds."""

_NEVER_SHOWN = {"noscript", "template", "rt", "rp", "annotation", "annotation-xml", "datalist"}
_FALLBACKS = {"canvas", "iframe", "object", "audio", "video"}
# The style sheets that give these classes their meaning are seldom saved with the page.
_HIDING_CLASSES = {"hidden", "hide", "d-none", "is-hidden"}
_SHOWING_CLASS = re.compile(r"(^d-(sm|md|lg|xl)-|^(sm|md|lg|xl):)(block|inline|flex|grid|table)")
_STRIKING_CLASS = re.compile(r"(?i)(text-)?(decoration-)?(line-through|strike-?(through|out))")
_SPOKEN_CLASS = re.compile(r"(?i)visually-?hidden|sr-only|screen-?reader")
_UNFOLDING = re.compile(r"\b(more|readmore|rest|extra|details?|reveal|spoiler|truncated?|footnotes?|tooltip|slide)\b")
_CONTROLS = "button, a[href], [onclick], [role=button], [role=tab], [aria-controls], [data-target], [data-bs-target]"


def names(tag: Tag) -> str:
    """The words of an element's classes, id and label, in lower case."""
    return name_words(" ".join([*_classes(tag), str(tag.get("id", "")), str(tag.get("aria-label", ""))]))


def name_words(name: str) -> str:
    """The words of a name such as `siteHeader` or `site-header`."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)).lower()


def is_struck(tag: Tag) -> bool:
    """Whether a line is drawn through an element."""
    if tag.name != "del" and (decoration := style(tag, "text-decoration")):
        return "line-through" in decoration
    return tag.name in ("s", "strike", "del") or any(map(_STRIKING_CLASS.fullmatch, _classes(tag)))


def is_hidden(tag: Tag) -> bool:
    """Whether an element is not shown when the page opens."""
    display, classes = style(tag, "display"), _classes(tag)
    by_class = not display and not _HIDING_CLASSES.isdisjoint(classes) and not any(map(_SHOWING_CLASS.search, classes))
    by_attribute = tag.get("hidden") not in (None, "until-found")
    # On boxes, these only close gaps or begin a fade.
    is_faded = tag.name == "span" and not tag.find(True) and "0.0" in (style(tag, "font-size"), style(tag, "opacity"))
    by_style = is_faded or display == "none" or style(tag, "visibility") in ("hidden", "collapse")
    return by_class or by_attribute or by_style


def is_only_spoken(tag: Tag) -> bool:
    """Whether an element is for screen readers alone."""
    return any(map(_SPOKEN_CLASS.search, _classes(tag)))


def drop_unseen(page: BeautifulSoup, omissions: Omissions) -> None:
    """Remove what is hidden or struck out."""
    targets = {name for control in page.select(_CONTROLS) for name in _targets(control)}
    for tag in page.find_all(True):
        if tag.decomposed or tag.name in ("html", "body", "main") or tag.get("role") == "main":
            continue
        is_folded = (is_hidden(tag) or _is_likely_closed(tag)) and not tag.find(["main", "h1"])
        if is_struck(tag):
            omissions.empty(tag, "struck out")
        elif tag.name in _FALLBACKS and not is_folded:
            omissions.empty(tag, "hidden")
        elif tag.name in _NEVER_SHOWN or _is_aid(tag) or (is_folded and not _unfolds(tag, targets)):
            keeps_place = tag.name in ("td", "th") and style(tag, "display") != "none"
            (omissions.empty if keeps_place else omissions.drop)(tag, "hidden")
        elif (is_folded or FOLDING.search(names(tag))) and tag.name == "div":
            opener = tag.find_previous_sibling(True)
            if opener and opener.name == "button":
                opener["aria-expanded"] = "true"


def _classes(tag: Tag) -> list[str]:
    return tag.get_attribute_list("class")


def _is_likely_closed(tag: Tag) -> bool:
    """A box that is kept from screen readers is mostly hidden too, by a style sheet that is not at hand."""
    is_box = tag.name in ("div", "section", "aside", "ul", "ol", "p")
    return is_box and tag.get("aria-hidden") == "true" and not any(map(states_rule, passages(tag)))


def _is_aid(tag: Tag) -> bool:
    """Words for screen readers, unless they are all that a cell has, and ornaments that are kept from them."""
    if tag.get("aria-hidden") == "true" and tag.name in ("span", "i"):
        return not re.search(rf"[\w£$€%<>≤≥{MARKS}]", tag.get_text()) and bool(tag.get_text().strip())
    if not is_only_spoken(tag) or tag.name in ("th", "caption", "thead"):
        return False
    cell = tag.find_parent(["td", "th"])
    return cell is None or cell.get_text(strip=True) != tag.get_text(strip=True)


def _targets(control: Tag) -> list[str]:
    """The ids and classes that a control may unfold."""
    values = [str(value) for name, value in control.attrs.items() if name.startswith(("data-", "aria-controls"))]
    link = str(control.get("href", ""))
    quoted = re.findall(r"""["']([^"']+)["']""", f"{control.get('onclick', '')} {link}")
    return re.findall(r"[\w:-]+", " ".join([*values, *quoted, link * link.startswith("#")]))


def _unfolds(tag: Tag, targets: set[str]) -> bool:
    if tag.get("id") in targets or tag.get("role") in ("region", "tabpanel"):
        return True
    if tag.name in _FALLBACKS or tag.name in ("input", "button", "img", "svg"):
        return False
    if FOLDING.search(names(tag)) or _UNFOLDING.search(names(tag)):
        return True
    before, after = tag.find_previous_sibling(True), tag.find_next_sibling(True)
    near = [before, after, tag.parent.find_next_sibling(True) if tag.parent and not after else None]
    if any(side and side.get_text(strip=True) and _offers_more(side) for side in near):
        return True
    if tag.name not in ("div", "section", "dd", "p", "ul", "ol", "table") or not before:
        return False
    has_opener = before.name in ("button", "dt", "label") or before.has_attr("onclick")
    is_in_fold = tag.parent is not None and FOLDING.search(f"{names(before)} {names(tag.parent)}")
    return has_opener or bool(is_in_fold or before.select_one("button, [onclick], a[href='#']"))


def _offers_more(tag: Tag) -> bool:
    labels = [tag, *tag.find_all(["a", "button"], limit=20)]
    return any(re.match(r"(?i)\W*(\w+ )?(more|all|full|rest)\b", _label(label)) for label in labels)


def _label(tag: Tag) -> str:
    """The words of a control that stays on the page."""
    stays = tag.name != "a" or str(tag.get("href", "#")).startswith(("#", "javascript"))
    is_control = tag.name in ("a", "button", "label") or tag.has_attr("onclick") or _UNFOLDING.search(names(tag))
    return tag.get_text() if stays and is_control else ""
