"""Compares the words that a file holds with the words that were read from it, and names what is missing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from clausewise.errors import shorten
from pipelines.formats.documents.blocks import MARKS, Block, left_out, visible

_WORD = re.compile(rf"[^\W\d_]+|\d+|[{MARKS}]")
_PASSAGES_QUOTED = 3


def unexplained(sources: Sequence[str], accounted_for: Iterable[str]) -> list[Block]:
    """The passages of `sources` that lost words: each word must be in `accounted_for` as often as it is in them.

    Order does not count, since notes move and columns are sorted. Nor does a word that was joined to another or split.
    """
    words_in = [_words(source) for source in sources]
    words_out = [word for text in accounted_for for word in _words(text)]
    count_in, count_out = Counter(word for words in words_in for word in words), Counter(words_out)
    new_words = count_out - count_in
    reshaped = "".join(word for word in words_out if word in new_words)
    missing = Counter({word: count for word, count in (count_in - count_out).items() if count > reshaped.count(word)})
    suspects = [index for index, words in enumerate(words_in) if any(word in missing for word in words)]
    # A lost word may also stand in passages that were kept. Those are found whole, and so are blamed last.
    letters_out, gone = "".join(words_out), set(missing)
    suspects.sort(key=lambda index: ("".join(words_in[index]) in letters_out, len({*words_in[index]} - gone)))
    lost = []
    for index in suspects:
        if any(missing[word] > 0 for word in words_in[index]):
            missing.subtract(words_in[index])
            lost.append(index)
    return [left_out(sources[index], "unexplained") for index in sorted(lost)]


def loss_warning(lost: Sequence[Block]) -> str:
    """What follows "Read in part: FILE, as" for passages that lost words."""
    quoted = ", ".join(shorten(block.text) for block in lost[:_PASSAGES_QUOTED])
    rest = len(lost) - _PASSAGES_QUOTED
    return f"words were lost from {quoted}" + f" and {rest:,} more" * (rest > 0)


def left_out_note(passages: Iterable[Block], where: str) -> list[str]:
    """One sentence that counts the passages by reason, if there are any. `where` says how to see them."""
    reasons = Counter(passage.reason for passage in passages).most_common()
    counts = ", ".join(f"{count:,} {reason}" for reason, count in reasons)
    return [f"Passages left out of documents: {counts}. {where}"] if reasons else []


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", visible(text)).casefold())
