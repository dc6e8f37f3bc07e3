"""Units and words, as character offsets into a rule text."""

import functools
import hashlib
import re
from collections.abc import Iterator
from typing import NamedTuple

Span = tuple[int, int]

# As in the treebanks that the segmenter learns from, "don't" is "do" and "n't", and "1,000.50" is one word.
_WORD = re.compile(
    r"\w+?(?=n['’]t\b)|n['’]t\b|(?<=\w)['’](?:s|re|ve|ll|d|m)\b|\d+(?:[.,]\d+)+\w*|\w[\w\u0300-\u036f]*|\S",
    re.IGNORECASE,
)
_WORD_WITHOUT_APOSTROPHES = re.compile(r"\d+(?:[.,]\d+)+\w*|\w[\w\u0300-\u036f]*|\S")
"""The same and quicker, for a text that has none."""
_PATTERNS = [(word, re.compile(f" ?(?:{word.pattern})", word.flags)) for word in (_WORD_WITHOUT_APOSTROPHES, _WORD)]


class Unit(NamedTuple):
    """A piece of a rule text that should state at most one condition."""

    start: int
    end: int
    kind: str = "clause"
    """`title`, `bullet` or `clause`."""
    sentence_index: int = 0


def rule_id(rule_text: str) -> str:
    """A rule text's identity: the first 16 hex digits of the SHA-256 of its UTF-8."""
    return hashlib.sha256(rule_text.encode()).hexdigest()[:16]


def word_spans(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """Words and punctuation marks. Together they hold every character that is not white space."""
    return list(map(re.Match.span, word_matches(text, start, len(text) if end is None else end)))


def word_matches(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """The same, one at a time."""
    return _patterns_for(text[start:end])[0].finditer(text, start, end)


def words_in(text: str) -> list[str]:
    """The words at `word_spans(text)`."""
    return " ".join([chunk if chunk.isalpha() else _cut(chunk) for chunk in text.split()]).split()


@functools.lru_cache(maxsize=10_000)
def _cut(chunk: str) -> str:
    return " ".join(_WORD.findall(chunk))


def spaced_words(text: str) -> list[str]:
    """The words of `word_spans`, each with one space before it if it follows any white space."""
    return _patterns_for(text)[1].findall(" ".join(text.split()))


def _patterns_for(text: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    return _PATTERNS["'" in text or "’" in text]


def trim(text: str, start: int, end: int) -> Span:
    """The span without white space at its ends."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())
