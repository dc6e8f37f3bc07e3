"""A copy of a text in which every number is in figures."""

import re

from text_to_num import Token, find_numbers

from segmenter.english.cleaning import plain_copy
from segmenter.english.copies import Copy, Edit

_PIECE = re.compile(r"[^\W\d_]+|\d+|[^\s-]")
_SCALES = frozenset({"hundred", "thousand", "million", "billion"})
_SHAPES = str.maketrans("’‘–—−\xa0\u202f\u2009\t", "''---    ")
_GAP = re.compile(r"\s{2,}|\n")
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


class _Word(Token):
    def __init__(self, match: re.Match[str]) -> None:
        self.match = match

    def text(self) -> str:
        return self.match[0].lower()


def in_figures(text: str, start: int, end: int) -> Copy:
    """`text[start:end]` with "sixty-five" as "65" and "half a year" as "0.5 year", and without markup."""
    copy = plain_copy(text).part(start, end)
    copy = copy._replace(text=copy.text.translate(_SHAPES)).sub(_GAP, " ")
    copy = copy.edited(number_words(copy.text))
    for pattern, figures in _PHRASES:
        copy = copy.sub(pattern, figures)
    return copy


def number_words(text: str) -> list[Edit]:
    """The start, end and figures of each number that a text spells out."""
    words = [_Word(match) for match in _PIECE.finditer(text)]
    edits = []
    for number in find_numbers(words, "en", threshold=0):
        start, end = words[number.start].match.start(), words[number.end - 1].match.end()
        before = words[number.start - 1].match if number.start else None
        if words[number.start].text() in _SCALES and before:
            if before[0].isdigit() or text[max(0, start - 7) : start].lower().endswith(("half a ", "half ")):
                continue  # "1.5 million" is read with its figures.
            start = before.start() if before[0].lower() == "a" else start
        if text[start:end].lower().strip("o -"):  # text2num reads the letter "o" as zero.
            edits.append((start, end, number.text))
    return edits
