"""Works out the few styles that change what a page says."""

from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree import ElementTree

import cssselect2
import tinycss2
from bs4 import BeautifulSoup, Tag

_PROPERTIES = {
    **{name: name for name in ("display", "visibility", "vertical-align", "content", "font-size", "opacity")},
    **dict.fromkeys(("text-decoration", "text-decoration-line"), "text-decoration"),
    **dict.fromkeys(("list-style", "list-style-type"), "list-style"),
}
_ON_SCREEN = {"", "all", "screen", "only screen"}
_PREFIX = "clausewise-"

_Declaration = tuple[str, str, bool]
"""A property, its value, and whether it is `!important`."""


def style(tag: Tag, name: str) -> str:
    """An element's own value for a property, after `apply_styles`. `content` is what is drawn before or after it."""
    return str(tag.get(_PREFIX + name, ""))


def apply_styles(page: BeautifulSoup, sheets: Iterable[str] = ()) -> None:
    """Settle each element's style from `sheets`, the page's `style` elements and its own attribute."""
    own = [tag for tag in page.find_all("style") if not tag.find_parent(["noscript", "template"])]
    matcher, has_rules = cssselect2.Matcher(), False
    for sheet in [*sheets, *(tag.get_text() for tag in own if _is_on_screen(str(tag.get("media", ""))))]:
        for selector, declarations in _rules(tinycss2.parse_stylesheet(sheet)):
            matcher.add_selector(selector, declarations)
            has_rules = True
    tags = [page, *page.find_all(True)]
    matches: Iterable[Any] = [[]] * len(tags)
    if has_rules:
        matches = map(matcher.match, cssselect2.ElementWrapper.from_html_root(_as_tree(page)).iter_subtree())
    for tag, rules in zip(tags, matches, strict=True):
        found = [
            declaration
            for _, _, pseudo, declarations in rules
            for declaration in declarations
            if (pseudo in ("before", "after") if declaration[0] == "content" else not pseudo)
        ]
        found += _declarations(str(tag["style"])) if tag.has_attr("style") else []
        for name, value, _ in sorted(found, key=lambda declaration: declaration[2]):
            tag[_PREFIX + name] = value


def _is_on_screen(media: str) -> bool:
    """Rules for print, or for some widths only, are passed over."""
    return any(query.strip() in _ON_SCREEN for query in media.lower().split(","))


def _rules(rules: list[Any]) -> Iterator[tuple[Any, list[_Declaration]]]:
    for rule in rules:
        if rule.type == "at-rule" and rule.content:
            name = rule.lower_at_keyword
            if name == "layer" or (name == "media" and _is_on_screen(tinycss2.serialize(rule.prelude))):
                yield from _rules(tinycss2.parse_rule_list(rule.content))
        elif rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except cssselect2.SelectorError:  # Browsers, too, skip such a rule.
                continue
            yield from ((selector, declarations) for selector in selectors)


def _declarations(block: Any) -> list[_Declaration]:
    return [
        (_PROPERTIES[part.lower_name], _value(part.value), part.important)
        for part in tinycss2.parse_blocks_contents(block)
        if part.type == "declaration" and part.lower_name in _PROPERTIES
    ]


def _value(tokens: list[Any]) -> str:
    kinds = ("ident", "string", "number", "dimension", "percentage")
    return " ".join(str(token.value).lower() for token in tokens if token.type in kinds)


def _as_tree(tag: Tag) -> ElementTree.Element:
    """A copy of the elements, as cssselect2 takes them. Of their text, selectors ask only whether there is any."""
    element = ElementTree.Element(tag.name, {name: " ".join(tag.get_attribute_list(name)) for name in tag.attrs})
    element.text = "text" if tag.contents else None
    element.extend([_as_tree(child) for child in tag.children if isinstance(child, Tag)])
    return element
