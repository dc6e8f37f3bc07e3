"""The bullets and numbers that mark list items, at the start of a line or within one."""

import re
from collections import defaultdict

from segmenter.units import Span

_SYMBOLS = "•◦▪▫‣⁃∙●○■□◆◇❖►▶➢➤✓✔☐☑✅①②③④⑤⑥⑦⑧⑨\uf0a7\uf0b7\uf0d8\uf0fc"
# A row of a Markdown table counts as a bullet. Word's bullets are pasted as "o", "§", "Ø" and "ü".
BULLET = re.compile(
    rf"(?:\*+|[-+–—oØü]|§(?!\s+\d))\s+(?:\[[ xX]\]\s+)?|[{_SYMBOLS}·→|]\s*|\*(?=[^\s*][^*]*$)|-(?=[A-Za-z]{{2}})"
)
_COUNT = r"\d{1,3}[A-Za-z]?|[A-Za-z]|aa|bb|cc|dd|[ivx]{1,5}|[IVX]{1,5}"
NUMBER = re.compile(
    rf"(?:\((?:{_COUNT})\) ?)*\(?(?:{_COUNT})\.?\)(?:\s+|(?=[A-Za-z]{{2}}))|\d{{1,2}}\.(?=[A-Z][a-z])"
    r"|(?:\d{1,3}(?:\.\d{1,3})*\.|\d{1,3}(?:\.\d{1,3})+|(?:[a-zA-I]|[ivx]{1,5}|[IVX]{2,5})\.|\[\d{1,2}\])\s+"
    r"|(?:§ ?\d[\w.-]*\.|(?:Step|Rule|Condition|Requirement) \d\d?[:.)]|\d\d?(?: [-–]|:)(?= [A-Za-z]))\s+"
    r"|\d\d?(?:\t\s*| +(?=(?:The|You|Your|An?|Be|Have) ))"
)
_INLINE_NUMBER = re.compile(rf"(?<![^\s:;,—–])(?P<opens>\(?)(?P<count>{_COUNT})(?P<closes>\)\s*|\.\s+)(?=[^\s,.;)])")
_INLINE_SYMBOL = re.compile(rf"[{_SYMBOLS}]\s*|(?<=\s)·\s+")
_INLINE_DASH = re.compile(r"(?<=[\s:])([-*–o])\s+(?![\d£$€])")
_REFERS = re.compile(
    r"\b(?:(?:sub-?)?(?:paragraph|section|clause)|para|item|article|part|rule|regulation|schedule|step|option|condition"
    r"|band|class|tier|level|form|in|under|see|one|two|three|four|five)s?\s+$",
    re.IGNORECASE,
)
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv".split()
_ORDERS = ([str(count) for count in range(1, 100)], _ROMAN, list("abcdefghijklmnopqrstuvwxyz"))


def inline_markers(text: str, start: int, end: int) -> list[Span]:
    """The markers of the lists that run on within the paragraph `text[start:end]`, each with the space after it.

    Numbers must count up, with words between them, so "(a) be 18 (b) live here" is a list, and "paragraphs (a) and (b)"
    is not. Dashes must follow a colon.
    """
    markers = [match.span() for match in _INLINE_SYMBOL.finditer(text, start, end)]
    dashes = list(_INLINE_DASH.finditer(text, start, end))
    first = next(
        (dash for dash in dashes if text[max(start, dash.start() - 3) : dash.start()].rstrip()[-1:] == ":"), None
    )
    if first:
        run = [dash.span() for dash in dashes if dash[1] == first[1] and dash.start() >= first.start()]
        markers += run if len(run) > 1 else []
    styles = defaultdict(list)
    for match in _INLINE_NUMBER.finditer(text, start, end):
        if not _REFERS.search(text, max(start, match.start() - 16), match.start()):
            styles[match["opens"], match["closes"][0], match["count"].isupper()].append(match)
    for matches in styles.values():
        for order in _ORDERS:
            markers += _counting_up(matches, order, start)
    return sorted(set(markers))


def _counting_up(matches: list[re.Match[str]], order: list[str], start: int) -> list[Span]:
    runs: list[list[re.Match[str]]] = []
    for match in (match for match in matches if match["count"].lower() in order):
        text, place = match.string, order.index(match["count"].lower())
        if runs and place == order.index(runs[-1][-1]["count"].lower()) + 1:
            between = re.findall(r"\w+", text[runs[-1][-1].end() : match.start()])
            if set(between) - {"and", "or", "to", "through"}:
                runs[-1].append(match)
                continue
        # "1." may end a sentence, so it opens a list only after a pause.
        follows_pause = text[max(start, match.start() - 3) : match.start()].rstrip()[-1:] in ":.—–-?"
        if match.start() == start or (place == 0 and (follows_pause or match["closes"][0] == ")" or _goes_on(match))):
            runs.append([match])
    return [match.span() for run in runs if len(run) > 1 for match in run]


def _goes_on(match: re.Match[str]) -> bool:
    return match.string[match.end()].islower()
