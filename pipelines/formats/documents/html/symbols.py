"""Writes as text what a page says without words: icons, check boxes and formulas."""

import re

from bs4 import BeautifulSoup, Tag

from pipelines.formats.documents.blocks import MARKS, accounted_for, grouped
from pipelines.formats.documents.html.passages import Omissions
from pipelines.formats.documents.html.styles import style
from pipelines.formats.documents.html.unseen import is_hidden, is_only_spoken, name_words, names

UNREAD = "clausewise-unread"
"""Stands where a picture had no label."""

_TICK = re.compile(r"\b(tick|check|checkmark|done|yes|true|included|allowed|eligible|covered|available)\b|[✓✔✅☑]")
_CROSS = re.compile(r"\b(cross|times|xmark|x|close|clear|cancel|ban|no|not|false|excluded|unavailable)\b|[✗✘❌✕✖×]")
_ICON_NAMES = re.compile(r"\b(icons?|fa[srl]?|bi|glyphicon|material symbols|tick|cross|check|checkmark|yes|no)\b")
_LINES = ["td", "th", "li", "dd", "p"]
_FORMULAS = {"mfrac": "{}/{}", "msup": "{}^{}", "msub": "{}_{}", "msubsup": "{}_{}^{}", "mroot": "{}^(1/{})"}


def write_symbols(page: BeautifulSoup, omissions: Omissions) -> None:
    """Replace each icon that says something with its label or a tick or cross, and remove other pictures."""
    icons = [tag for tag in page.find_all(True) if _is_icon(tag)]
    # Ticks alone are only bullets. Beside a cross, they say yes.
    crossed = {id(_group(icon)) for icon in icons if _mark(icon) == "✗"}
    for icon in icons:
        if not icon.decomposed:
            _write_icon(icon, id(_group(icon)) in crossed, page, omissions)
    for box in page.select("input[type=checkbox i], input[type=radio i]"):
        if not is_hidden(box) and _is_labelled(box):
            box.replace_with("☒ " if box.has_attr("checked") else "☐ ")


def write_formulas(page: BeautifulSoup) -> None:
    """Write MathML on one line, so that a half is not read as 12."""
    for tag in reversed(page.find_all([*_FORMULAS, "msqrt", "mfenced"])):
        parts = [part.get_text().strip() for part in tag.find_all(True, recursive=False)]
        if tag.name == "msqrt":
            tag.string = f"√{grouped(''.join(parts))}"
        elif tag.name == "mfenced":
            tag.string = f"{tag.get('open', '(')}{', '.join(parts)}{tag.get('close', ')')}"
        elif len(parts) == _FORMULAS[tag.name].count("{}"):
            tag.string = " " * (tag.name == "mfrac") + _FORMULAS[tag.name].format(*map(grouped, parts))


def _is_labelled(box: Tag) -> bool:
    """A check box with no words in its line is a switch for the page's layout."""
    line, label = box.find_parent([*_LINES, "label"]), box.find_next_sibling(True)
    if line:
        return line.name == "td" or bool(line.get_text(strip=True))
    if label and label.name == "label":
        return bool(label.get_text(strip=True))
    return isinstance(box.next_sibling, str) and bool(box.next_sibling.strip())


def _is_icon(tag: Tag) -> bool:
    if tag.name in ("img", "svg") or tag.get("role") == "img":
        return True
    if tag.name == "li":  # Its bullet may be one.
        return bool(_bullet(tag))
    if tag.name not in ("i", "span", "div", "td") or tag.find(["img", "svg", "i", "input"]):
        return False
    if tag.get_text(strip=True):  # Some icon fonts draw a word as a picture.
        return bool(re.search(r"material (icons|symbols)", names(tag)))
    return bool(_label(tag) or style(tag, "content") or _ICON_NAMES.search(names(tag)))


def _bullet(item: Tag) -> str:
    drawn = "".join(re.findall(f"[{MARKS}]", style(item, "content") + style(item, "list-style")))
    return drawn or " ".join({"tick", "cross", "yes", "no"}.intersection(item.get_attribute_list("class")))


def _label(icon: Tag) -> str:
    if icon.name == "li":
        return ""
    title = icon.find("title")
    labels = (icon.get("alt"), icon.get("aria-label"), icon.get("title"), title.get_text() if title else "")
    sides = (icon.find_next_sibling(True), icon.find_previous_sibling(True))
    spoken = (side.get_text() for side in sides if side and is_only_spoken(side))
    return next((str(label).strip() for label in (*labels, *spoken) if label and str(label).strip()), "")


def _mark(icon: Tag) -> str:
    """A tick or a cross, if the icon's label or else its names say so."""
    if icon.name == "li":
        clues = _bullet(icon)
    else:
        files = [str(part.get(name, "")) for part in (icon, *icon("use")) for name in ("src", "href", "xlink:href")]
        stems = " ".join(re.split("[/#]", file)[-1] for file in files if not file.startswith("data:"))
        drawn = f"{style(icon, 'content')} {icon.get_text()}"
        clues = _label(icon).lower() or f"{name_words(stems + ' ' + drawn)} {drawn} {names(icon)}"
    return "✗" if _CROSS.search(clues) else "✓" if _TICK.search(clues) else ""


def _group(icon: Tag) -> Tag | None:
    """What holds the icon's list, table or paragraph, and so holds those beside it too."""
    box = icon.find_parent(["ul", "ol", "dl", "table", "p"])
    return box.parent if box else None


def _write_icon(icon: Tag, is_crossed: bool, page: BeautifulSoup, omissions: Omissions) -> None:
    label, mark = _label(icon), _mark(icon)
    if icon.name == "li":
        if is_crossed:
            (icon.p or icon).insert(0, f"{mark} ")
        return
    line = icon if icon.name == "td" else icon.find_parent(_LINES)
    omissions.empty(icon, "picture")
    shown = [text for text in line.strings if text.strip() and not is_only_spoken(text.parent or line)] if line else []
    is_alone = line is not None and line.name in ("td", "th", "dd") and not shown
    is_between = all(isinstance(side, str) and side.strip() for side in (icon.previous_sibling, icon.next_sibling))
    is_verdict = line is not None and bool(mark) and len(label.split()) <= 3 and (is_crossed or line.name == "td")
    words: str | Tag = ""
    if is_hidden(icon) or (icon.find_parent(["a", "button"]) and not is_alone):
        pass
    elif is_alone and (label or mark or style(icon, "content").isalnum()):
        is_spoken = line is not None and bool(line.get_text(strip=True))
        words = "" if is_spoken else f" {label or mark or style(icon, 'content')} "
    elif is_alone and icon.get("alt") != "":
        words = page.new_tag(UNREAD)
    elif is_verdict:
        is_drawn = bool(re.search(f"[{MARKS}]", "".join(shown)))
        words = "" if is_drawn else f" {label}: " if label and not is_between else f" {label or mark} "
    elif is_between and icon.name == "img":
        words = label
    if not words and label and icon.name == "img":
        omissions += accounted_for(label, "picture")
    if icon.name == "td":
        icon.append(words)
    else:
        icon.insert_after(words)
        icon.decompose()
