"""A text's words, with their offsets and stems."""

import bisect
import functools
import re
import unicodedata
from typing import Any, NamedTuple

from segmenter.english.cleaning import plain_copy
from segmenter.english.copies import Copy
from segmenter.english.numerals import number_words
from segmenter.units import words_in

# Words that a question adds or changes whatever it asks about.
FUNCTION_WORDS = frozenset(
    "a an the this that these those some any i me my we us our you your yours yourself he him his she her it its "
    "they them their themselves there am is are was were be been being do does did have has had having will would "
    "shall should can could may might must not no of to in on at by for from with as into about and or but nor if "
    "unless than then so also what which who whom whose when where how 's".split()
)
NEGATIVE_PREFIXES = ("un", "non", "in", "il", "dis")
_EXPANDED = {
    "n't": "not",
    "'re": "are",
    "'ve": "have",
    "'ll": "will",
    "'m": "am",
    "'d": "would",
    "ca": "can",
    "wo": "will",
    "sha": "shall",
}
# A text with none of these is not searched for numbers in words.
_NUMBER_WORDS = frozenset(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion grand "
    "fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth "
    "seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth".split()
)
_SCALES = {"k": 1e3, "grand": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9}
_SCALED = re.compile(r"(?<![\w.,])(\d{1,9}(?:\.\d+)?)(k|m|bn| (?:grand|thousand|million|billion))\b")
_IRREGULAR = {
    "paid": "pay", "made": "make", "got": "get", "gotten": "get", "took": "take", "taken": "take", "left": "leave",
    "sold": "sell", "bought": "buy", "told": "tell", "gave": "give", "given": "give", "children": "child",
    "women": "woman", "men": "man", "sent": "send", "spent": "spend", "lost": "lose", "met": "meet", "held": "hold",
    "went": "go", "gone": "go", "began": "begin", "built": "build", "kept": "keep", "died": "die", "people": "person",
}  # fmt: skip


class Word(NamedTuple):
    """A word or punctuation mark, with its offsets in the text."""

    start: int
    end: int
    form: str
    """In lower case, without accents, and with contractions spelled out."""
    stem: str
    """What is compared: "paid" and "paying" both give "pay", and "two" gives "2"."""
    is_content: bool
    """False for punctuation and for `FUNCTION_WORDS`."""

    @property
    def is_punctuation(self) -> bool:
        return not self.form[0].isalnum() and self.form != "'s"


_word = functools.partial(tuple.__new__, Word)
"""`Word._make` without its checks, for the labellers' innermost loop."""


def words_of(text: str, start: int = 0, end: int | None = None) -> list[Word]:
    """The words and punctuation marks of `text[start:end]`, with offsets into the whole text.

    They are read from its `plain_copy`, so markup is left out. A number is one word, however it is written.
    """
    return list(_words_of(text, start, len(text) if end is None else end))


def content_stems(text: str) -> set[str]:
    """The stems of the text's content words."""
    return {word.stem for word in words_of(text) if word.is_content}


@functools.lru_cache(maxsize=256)
def _words_of(text: str, start: int, end: int) -> list[Word]:
    copy = plain_copy(text)
    if not copy.text.strip():
        copy = Copy.of(text)
    copy = copy.part(start, end)
    plain, starts, ends = copy
    words, offset, has_number = [], 0, False
    for written in words_in(plain):
        first = plain.index(written, offset)
        offset = first + len(written)
        form, stem, is_content = _analyse(written)
        words.append(_word((starts[first], ends[offset - 1], form, stem, is_content)))
        has_number = has_number or form in _NUMBER_WORDS
    return _with_whole_numbers(copy, words) if has_number else words


def _with_whole_numbers(copy: Copy, words: list[Word]) -> list[Word]:
    """Make one word of "sixty-five" and of "1.5 million", with its figures as the stem."""
    scaled = [(*match.span(), match[0]) for match in _SCALED.finditer(copy.text)]
    for copy_start, copy_end, figures in number_words(copy.text) + scaled:
        form, (start, end) = copy.text[copy_start:copy_end].lower(), copy.original(copy_start, copy_end)
        first = bisect.bisect_left(words, start, key=lambda word: word.start)
        last = bisect.bisect_right(words, end, key=lambda word: word.end)
        if first < last and form not in ("first", "second", "third"):
            words[first:last] = [Word(start, end, form, _figures(figures), True)]
    return words


def _figures(number: str) -> str:
    """One spelling for "50,000", "50000.00" and "50k", and for "6" and "6th"."""
    plain = re.sub(r",|(?<=\d)(?:st|nd|rd|th|\.0+)$", "", number.lower())
    if scaled := _SCALED.fullmatch(plain):
        return f"{float(scaled[1]) * _SCALES[scaled[2].strip()]:.2f}".removesuffix(".00")
    return re.sub(r"(\.\d*[1-9])0+$", r"\1", plain)


@functools.lru_cache(maxsize=100_000)
def _analyse(word: str) -> tuple[str, str, bool]:
    folded = unicodedata.normalize("NFKD", word.lower().replace("’", "'"))
    bare = folded if folded.isascii() else "".join(char for char in folded if not unicodedata.combining(char))
    return _analyse_form(bare.strip() or word)


@functools.lru_cache(maxsize=100_000)
def _analyse_form(form: str) -> tuple[str, str, bool]:
    form = _EXPANDED.get(form, form)
    stem = _figures(form) if form[0].isdigit() else _stemmer().stem(_IRREGULAR.get(form, form))
    return form, stem, form[0].isalnum() and form not in FUNCTION_WORDS


@functools.cache
def _stemmer() -> Any:
    from nltk.stem.snowball import EnglishStemmer

    return EnglishStemmer()
