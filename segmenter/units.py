"""Units and words, as character offsets into a rule text."""

import hashlib
import re
from typing import NamedTuple

Span = tuple[int, int]

# As in the treebanks that the segmenter learns from, "don't" is "do" and "n't", and "1,000.50" is one word.
_WORD = re.compile(
    r"\w+?(?=n['’]t\b)|n['’]t\b|(?<=\w)['’](?:s|re|ve|ll|d|m)\b|\d+(?:[.,]\d+)+\w*|\w[\w\u0300-\u036f]*|\S",
    re.IGNORECASE,
)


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
    return [(start + word.start(), start + word.end()) for word in _WORD.finditer(text[start:end])]


def words_in(text: str) -> list[str]:
    """The words at `word_spans(text)`."""
    return _WORD.findall(text)


def trim(text: str, start: int, end: int) -> Span:
    """The span without white space at its ends."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())
