"""Counts the people whom a statement lists: "me, my wife and two kids" is "4 people"."""

import re

from segmenter.english.numerals import with_figures

_CHILD = r"son|daughter|child|kid|boy|girl|baby|toddler"
_ADULT = r"wife|husband|partner|girlfriend|boyfriend|mum|mom|mother|dad|father|brother|sister|friend|\w+mate|adult"
_SELF = r"me|myself|i(?= live)"


def _list_of(nouns: str, more: str) -> str:
    item = rf"(?:(?:(?:my|our|the|his|her) )?\d\d? (?:(?:{nouns})s?|{more})"
    item += rf"|(?:an?|my|our|the) (?:{nouns}|twins|parents)|{_SELF})\b"
    return rf"\b{item}(?:(?:,? (?:and|plus|&) |, ){item}){{0,12}}(?!'|,? (?:and|plus) (?:my|our|the|some|an?|his|her) )"


_CHILDREN = re.compile(_list_of(_CHILD, "children|babies"), re.IGNORECASE)
_HOUSEHOLD = re.compile(
    rf"(?P<self>\bi live with |\bi share with )?{_list_of(f'{_CHILD}|{_ADULT}', 'children|others|(?:other )?people')}",
    re.IGNORECASE,
)
_WHOLE_HOUSEHOLD = [
    (r"\bi live (?:alone|on my own|by myself)\b", "1 person"),
    (r"\b(?:the )?(\d+) of us\b|\b(?:family|household) of (\d+)\b", r"\1\2 people"),
]


def with_household_counted(text: str) -> str:
    """Return `text` with the size of a household in place of a list of its members that includes the speaker."""

    def counted(listed: re.Match[str]) -> str:
        size, has_self = _size(listed[0]), bool(re.search(rf"(?i)\b(?:{_SELF})\b", listed[0]))
        if re.fullmatch(r"(?i)\d+ other\w*(?: people)?", listed[0]):
            return f"{size + 1} people"
        is_alone = re.search(r"(?i)\b(?:just|only) $", listed.string[: listed.start()])
        return f"{size} people" if has_self and (size > 1 or is_alone) else listed[0]

    text = with_figures(text)
    for pattern, replacement in _WHOLE_HOUSEHOLD:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return _HOUSEHOLD.sub(counted, text)


def with_children_counted(text: str) -> str:
    """Return `text` with "3 children" for "two boys and a girl". "My son" may have siblings, so it stays."""

    def counted(listed: re.Match[str]) -> str:
        is_whole = re.search(r"\d| and ", listed[0]) and not re.search(
            rf"(?i)\b(?:{_SELF}|parents)\b|^my \D", listed[0]
        )
        # "Two sons" leaves the daughters untold.
        bound = "at least " if re.fullmatch(r"(?i)\d+ (?:son|daughter|boy|girl)s?", listed[0]) else ""
        return f"{bound}{_size(listed[0])} children" if is_whole else listed[0]

    return _CHILDREN.sub(counted, with_figures(text))


def _size(listed: str) -> int:
    items = re.split(r",? (?:and|plus|&) |, | with ", listed.lower())
    figures = [re.search(r"\d+", item) for item in items]
    pairs = sum(item.endswith(("twins", "parents")) for item in items)
    return pairs + sum(int(figure[0]) if figure else 1 for figure in figures)
