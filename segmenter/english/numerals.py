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
        (r"\b(?:a )?quarter (?=million)", "0.25 "),
        (r"\bhalf a dozen\b", "6"),
        (r"\ba dozen\b", "12"),
        (r"\ba couple(?: of)? (?=\w+s\b)", "2 "),
        (rf"\b(?:an?|1) ({_COUNTED}) and a half\b", r"1.5 \1"),
        (r"\ba (?=grand\b(?! \w))", "1 "),
        (rf"(?<=\d) (or (?:more|less|fewer)) ({_COUNTED}s)\b", r" \2 \1"),
        (r"\btwice\b", "2 times"),
        (r"\bonce(?= an? | per | every )", "1 times"),
        (r"(?<=\d)(?: and a quarter\b| ?¼)", ".25"),
        (r"(?<=\d)(?: and 3 quarters\b| ?¾)", ".75"),
        (r"(?<=\d) (years|months|weeks|hours) and a half\b", r".5 \1"),
        (r"\ba couple(?: of)? (?=grand|hundred|thousand)", "2 "),
    ]
]
# "45 000" and "45'000". A stop separates thousands only where it can be no decimal point: "€1.250,50" or "45.000".
_GROUPED = re.compile(
    r"(?<![\d.,])(?<!\d )[1-9]\d{0,2}(?:(?:[ ']\d{3})+(?![\d-]| \d)|(?:\.\d{3}){2,}|\.000)(?:,\d\d)?(?!\d)"
    r"|(?:(?<=[€£$])|(?<=€ )|(?<![\d.,])(?=[\d.,]+ ?(?:€|eur)))"
    r"[1-9]\d{0,2}(?:\.\d{3}(?:,\d\d)?|,\d\d)(?![.,]?\d| ?(?:m|bn|k|[mb]illion)\b)"
    r"|(?<![\d.,])\d{1,3},\d(?= ?(?:k|kg|km|m|l|%)(?!\w))",
    re.IGNORECASE,
)
_NUMERATORS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "nine": 9}
_DENOMINATORS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_FRACTION = re.compile(
    rf"(?<![\w/-])(?:(?P<over>{'|'.join(_NUMERATORS)})[ -](?P<under>{'|'.join(_DENOMINATORS)})s?|half"
    rf"|(?<!\d )(?P<top>[1-9])/(?P<bottom>[2-9]|10))(?:(?P<of> of an?)(?= {_COUNTED})|(?= of\b| share| stake"
    r"| the\b| my\b| your\b| or (?:more|less)|[.,;!?]|$))",
    re.IGNORECASE,
)
_BEFORE_NO_FRACTION = re.compile(r"(?:\b(?:and|the|other|first|second|last|pounds|dollars|euros|quid|grand)|\dk?) $")
_TWO_NUMBERS = re.compile(r"\b(hundred|thousand|million) (and)(?: [a-z-]+){1,2} \1\b", re.IGNORECASE)


class _Word(Token):
    def __init__(self, match: re.Match[str], is_break: bool) -> None:
        self.match, self.is_break = match, is_break

    def text(self) -> str:
        return ";" if self.is_break else self.match[0].lower()


def in_figures(text: str, start: int, end: int) -> Copy:
    """`text[start:end]` with "sixty-five" as "65" and "half a year" as "0.5 year", and without markup."""
    copy = plain_copy(text).part(start, end)
    copy = copy._replace(text=copy.text.translate(_SHAPES)).sub(_GAP, " ")
    copy = copy.sub(_GROUPED, _ungrouped).sub(_FRACTION, _fraction)
    copy = copy.edited(number_words(copy.text))
    for pattern, figures in _PHRASES:
        copy = copy.sub(pattern, figures)
    return copy


def with_figures(text: str) -> str:
    """`text` with "65" for "sixty-five", and no other change."""
    return Copy.of(text).edited(number_words(text)).text


def _ungrouped(number: re.Match[str]) -> str:
    return re.sub(r"[ '.]", "", number[0]).replace(",", ".")


def _fraction(match: re.Match[str]) -> str:
    """A share as a percentage, or as a decimal before its unit. "£900 a quarter" and "my other half" stay."""
    over = int(match["top"] or _NUMERATORS[(match["over"] or "a").lower()])
    under = int(match["bottom"] or _DENOMINATORS[(match["under"] or "half").lower()])
    if over >= under or _BEFORE_NO_FRACTION.search(match.string, max(0, match.start() - 9), match.start()):
        return match[0]
    return f"{over / under:.6g}" if match["of"] else f"{100 * over / under:.6g}%"


def number_words(text: str) -> list[Edit]:
    """The start, end and figures of each number that a text spells out."""
    # text2num would read "three thousand and four thousand" as 3,004 and 1,000.
    breaks = {match.start(2) for match in _TWO_NUMBERS.finditer(text)}
    words = [_Word(match, match.start() in breaks) for match in _PIECE.finditer(text)]
    edits: list[Edit] = []
    for number in find_numbers(words, "en", threshold=0):
        start, end = words[number.start].match.start(), words[number.end - 1].match.end()
        before = words[number.start - 1].match if number.start else None
        if words[number.start].text() in _SCALES and before:
            follows_number = before[0].isdigit() or (edits and edits[-1][1] == before.end())
            if follows_number or text[max(0, start - 8) : start].lower().endswith(("half a ", "half ", "quarter ")):
                continue  # "1.5 million" is read with its figures.
            start = before.start() if before[0].lower() == "a" else start
        if text[start:end].lower().strip("o -"):  # text2num reads the letter "o" as zero.
            edits.append((start, end, number.text))
    return edits
