"""A copy of a text in which every number is in figures."""

import re
from typing import NamedTuple

from text_to_num import Token, find_numbers

from segmenter.units import Span

_PIECE = re.compile(r"[^\W\d_]+|\d+|[^\s-]")
_SCALES = frozenset({"hundred", "thousand", "million", "billion"})
_SHAPES = str.maketrans("’‘´`–—‑−\xa0\u202f\u2009", "''''----   ", "\xad\u200b\u200c\u200d\u2060\ufeff*_")
_COUNTED = r"(?:minute|hour|day|week|fortnight|month|year|decade|mile|million|billion)"
_PHRASES = [
    (re.compile(pattern, re.IGNORECASE), figures)
    for pattern, figures in [
        (r"(?<=\d)(?:[ -]and[ -]a[ -]half\b| ?½| 1/2\b)", ".5"),
        (rf"\bhalf an? (?={_COUNTED})", "0.5 "),
        (rf"\ban? half[ -](?={_COUNTED})", "0.5 "),
        (rf"\ba quarter of an? (?={_COUNTED})", "0.25 "),
        (r"\bhalf a dozen\b", "6"),
        (r"\ba dozen\b", "12"),
        (r"\ba couple(?: of)? (?=\w+s\b)", "2 "),
        (rf"\b(?:an?|1) ({_COUNTED}) and a half\b", r"1.5 \1"),
        (r"\ba (?=grand\b(?! \w))", "1 "),
        (r"\btwice\b", "2 times"),
        (r"\bonce(?= an? | per | every )", "1 times"),
    ]
]


class Copy(NamedTuple):
    """A rewritten text. Its character i came from `spans[i]` of the original."""

    text: str
    spans: list[Span]

    def original(self, start: int, end: int) -> Span:
        """Where a span of the copy lies in the original."""
        return self.spans[start][0], self.spans[end - 1][1]

    def replaced(self, edits: list[tuple[int, int, str]]) -> "Copy":
        """The copy after some (start, end, new text) edits, which are in order."""
        pieces, spans, done = [], [], 0
        for start, end, new_text in edits:
            pieces += [self.text[done:start], new_text]
            spans += self.spans[done:start] + [self.original(start, end)] * len(new_text)
            done = end
        return Copy("".join(pieces) + self.text[done:], spans + self.spans[done:]) if edits else self


class _Word(Token):
    def __init__(self, match: re.Match[str]) -> None:
        self.match = match

    def text(self) -> str:
        return self.match[0].lower()


def in_figures(text: str, start: int, end: int) -> Copy:
    """`text[start:end]` with "sixty-five" as "65" and "half a year" as "0.5 year", without emphasis marks."""
    shapes = [(char.translate(_SHAPES), (offset, offset + 1)) for offset, char in enumerate(text[start:end], start)]
    copy = Copy("".join(shape for shape, _ in shapes), [span for shape, span in shapes if shape])
    copy = copy.replaced([(*gap.span(), " ") for gap in re.finditer(r"[^\S\n]{2,}|\t", copy.text)])
    copy = copy.replaced(_number_words(copy.text))
    for pattern, figures in _PHRASES:
        copy = copy.replaced([(*match.span(), match.expand(figures)) for match in pattern.finditer(copy.text)])
    return copy


def _number_words(text: str) -> list[tuple[int, int, str]]:
    words = [_Word(match) for match in _PIECE.finditer(text)]
    edits = []
    for number in find_numbers(words, "en", threshold=0):
        start, end = words[number.start].match.start(), words[number.end - 1].match.end()
        before = words[number.start - 1].match if number.start else None
        if words[number.start].text() in _SCALES and before:
            if before[0].isdigit() or text[max(0, start - 7) : start].lower().endswith(("half a ", "half ")):
                continue  # "1.5 million" is read with its figures.
            start = before.start() if before[0].lower() == "a" else start
        if text[start:end].lower() not in ("o", "nought"):
            edits.append((start, end, number.text))
    return edits
