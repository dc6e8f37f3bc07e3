"""A text's words, with their offsets and stems."""

import bisect
import functools
import re
import unicodedata
from typing import Any, NamedTuple

from segmenter.english.cleaning import plain_copy
from segmenter.english.contractions import full_form, spelled_out
from segmenter.english.copies import Copy
from segmenter.english.lexicon import (
    AUXILIARIES,
    DETERMINERS,
    FUNCTION_WORDS,
    IRREGULAR_PARTICIPLES,
    IRREGULAR_PAST,
    IRREGULAR_PLURALS,
    SUBJECTS,
)
from segmenter.english.numerals import number_words
from segmenter.english.verbs import BASE_FORMS
from segmenter.units import word_spans

_SCALES = {"k": 1e3, "grand": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9}
_SCALED = re.compile(r"(?<![\w.,])(\d{1,9}(?:\.\d+)?)(k|m|bn| (?:grand|thousand|million|billion))\b")
_BASE_FORMS = IRREGULAR_PAST | IRREGULAR_PARTICIPLES | IRREGULAR_PLURALS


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


def words_of(text: str, start: int = 0, end: int | None = None) -> list[Word]:
    """The words and punctuation marks of `text[start:end]`, with offsets into the whole text.

    They are read from its `plain_copy`, so markup is left out. A number is one word, however it is written.
    """
    return list(_words_of(text, start, len(text) if end is None else end))


def content_stems(text: str) -> set[str]:
    """The stems of the text's content words."""
    return {word.stem for word in words_of(text) if word.is_content}


def uncapitalised(word: str, is_subject: bool = False) -> str:
    """Return a word that no longer opens its sentence. Without a dictionary, any but a common word may be a name."""
    lower = word.lower()
    is_common = lower in SUBJECTS | AUXILIARIES | BASE_FORMS | DETERMINERS | {"each", "not", "no"}
    return lower if is_common or (is_subject and word[1:].islower() and lower.endswith("s")) else word


def lower_words(text: str) -> list[str]:
    """What white space separates in `spelled_out(text)`, in lower case and without the marks around it."""
    return [word.strip(".,;:()‘’“”\"'").lower() for word in spelled_out(text).split() if word != ":"]


@functools.lru_cache(maxsize=4096)
def _words_of(text: str, start: int, end: int) -> list[Word]:
    copy = plain_copy(text)
    if not copy.text.strip():
        copy = Copy.of(text)
    copy = copy.part(start, end)
    words = [Word._make(copy.original(*span) + _analyse(copy.text[slice(*span)])) for span in word_spans(copy.text)]
    return _with_whole_numbers(copy, words)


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
    """A `Word`'s form, stem and `is_content`."""
    folded = unicodedata.normalize("NFKD", word.lower().replace("’", "'"))
    form = full_form("".join(char for char in folded if not unicodedata.combining(char)).strip() or word)
    stem = _figures(form) if form[0].isdigit() else _stemmer().stem(_BASE_FORMS.get(form, form))
    return form, stem, form[0].isalnum() and form not in FUNCTION_WORDS


@functools.cache
def _stemmer() -> Any:
    from nltk.stem.snowball import EnglishStemmer

    return EnglishStemmer()
