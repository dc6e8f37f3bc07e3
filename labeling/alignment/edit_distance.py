"""The paper's aligner: the run of words with the least character edit distance from a question."""

import bisect
import functools
import itertools
import operator
import string
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein

from segmenter.units import Span, word_spans, words_in

Place = Callable[[int, int], Span]

# The paper's own list, which its labels depend on.
DROPPED = frozenset({"do", "did", "does", "is", "are", "was", "were", "have", "will", "would", "?"})
_PUNCTUATION = frozenset(string.punctuation) - {"$", "%"}
_LONG_QUESTION, _LONG_CLAUSE = 200, 300
"""When both have more characters than this, `_scan` is quicker than `_search`."""


class Clause:
    """A sentence without its dropped words, as `text`.

    Most clauses lose to another on their text alone, so the offsets are worked out on first use. `place` maps a span of
    `source` to where it should be reported.
    """

    def __init__(self, source: str, start: int, end: int, fold_case: bool, place: Place | None = None) -> None:
        self._where, self._place = (source, start, end), place
        self._words = _kept_words(source[start:end])
        if fold_case and self._words:
            self._words = "\n".join(self._words).lower().replace("’", "'").split("\n")
        self.text = "".join(self._words)

    @functools.cached_property
    def edges(self) -> tuple[list[int], list[int]]:
        """Where each word starts in `text`, and where each ends."""
        ends = list(itertools.accumulate(map(len, self._words)))
        return list(map(operator.sub, ends, map(len, map(str.lstrip, self._words)))), ends

    def spans(self, first: int, count: int) -> list[Span]:
        """Where `count` words, from word `first`, lie in the source."""
        source = self._where[0]
        kept = [(start, end) for start, end in word_spans(*self._where) if source[start:end].lower() not in DROPPED]
        spans = kept[first : first + count]
        return list(itertools.starmap(self._place, spans)) if self._place else spans


def _kept_words(text: str) -> list[str]:
    """A text's words but the `DROPPED`, with a space before each that follows one: "if", " you", "'re"."""
    words: list[str] = []
    for chunk in text.split():
        if not chunk.isalpha():
            words += _kept_parts(chunk)
        elif chunk.lower() not in DROPPED:
            words.append(" " + chunk)
    if words:
        words[0] = words[0].lstrip()
    return words


@functools.lru_cache(maxsize=10_000)
def _kept_parts(chunk: str) -> list[str]:
    words = words_in(chunk)
    return [word for word in (" " + words[0], *words[1:]) if word.lstrip().lower() not in DROPPED]


class Match(NamedTuple):
    """A run of `words` words that starts at word `first` of a clause, and its distance from the question.

    Matches sort as the paper's labeller prefers them: nearer, then in an earlier clause, then shorter, then further
    left.
    """

    distance: int
    clause: int
    words: int
    first: int


def strip_clause(source: str, start: int = 0, end: int | None = None, fold_case: bool = False) -> Clause:
    """`source[start:end]`, `stripped`. `fold_case` also lowers the case and straightens apostrophes."""
    return Clause(source, start, len(source) if end is None else end, fold_case)


def stripped(text: str) -> str:
    """The text without the `DROPPED` words: "Do you rent?" gives "you rent"."""
    return "".join(_kept_words(text))


def nearest_run(question: str, clauses: Sequence[Clause]) -> Match | None:
    """The best match among all runs of words inside one clause. The search prunes, but is exact.

    An edit script keeps only a common subsequence, so a run is at least `len(question) - LCS` away, and no run
    has a longer LCS with the question than the text around it has.
    """
    size = len(question)
    bounds = sorted([(size - LCSseq.similarity(question, c.text), i) for i, c in enumerate(clauses) if c.text])
    best: Match | None = None
    for bound, index in bounds:
        if best and (bound, index) > best[:2]:
            break
        if size > _LONG_QUESTION and len(clauses[index].text) > _LONG_CLAUSE:
            match: Match | None = _scan(question, clauses[index], index)
        else:
            match = _search(question, clauses[index], index, best.distance if best else None)
        if match and (best is None or match < best):
            best = match
    return best


def _search(question: str, clause: Clause, index: int, cutoff: int | None) -> Match | None:
    """The clause's best match within `cutoff` edits. Runs are tried by first word, from the most promising.

    A run's characters beyond the question's length cost as much as they gain, so a piece that long bounds them all.
    """
    text, (starts, ends), size = clause.text, clause.edges, len(question)
    shared = [LCSseq.similarity(question, text[start : start + size]) for start in starts]
    best: tuple[int, int, int] | None = None
    for first in sorted(range(len(starts)), key=shared.__getitem__, reverse=True):
        start = starts[first]
        if cutoff is None:
            end = ends[min(bisect.bisect_left(ends, start + size, first), len(ends) - 1)]
            cutoff = Levenshtein.distance(question, text[start:end])
        if size - shared[first] > cutoff:
            break
        low = bisect.bisect_left(ends, start + size - cutoff, first)
        for last in range(low, bisect.bisect_right(ends, start + size + cutoff, low)):
            distance = Levenshtein.distance(question, text[start : ends[last]])
            if distance <= cutoff and (best is None or (distance, last - first + 1, first) < best):
                best, cutoff = (distance, last - first + 1, first), distance
    return best and Match(best[0], index, best[1], best[2])


def _scan(question: str, clause: Clause, index: int) -> Match:
    """The clause's best match, from one edit-distance table in which a run may start at any word (Sellers, 1980).

    It takes one pass over the clause for each character of the question, where `_search` compares run after run.
    """
    starts, ends = clause.edges
    text, word_count = np.array(list(map(ord, clause.text))), len(starts)
    # A cell is edits * word_count + the words after the run's first, so among equals the shorter run is least.
    insertions = np.arange(len(text) + 1) * word_count
    row = np.full(len(text) + 1, (len(text) + 1) * word_count)
    row[starts] = np.arange(word_count)[::-1]
    # Less its column's insertions, a row takes insertions into account by a running minimum.
    row = np.minimum.accumulate(row - insertions)
    for char in question:
        diagonal = row[:-1] - (text == ord(char)) * word_count
        row += word_count
        np.minimum(row[1:], diagonal, out=row[1:])
        np.minimum.accumulate(row, out=row)
    cells = (divmod(cell, word_count) for cell in (row + insertions)[ends].tolist())
    runs = ((distance, word_count - 1 - later_words, last) for last, (distance, later_words) in enumerate(cells))
    # Where two words touch, the empty run between them may tie with a real one. The word before it is as near.
    return min(Match(distance, index, max(1, last - first + 1), min(first, last)) for distance, first, last in runs)


def distance_between(question: str, source: str, span: Span) -> int:
    """The edit distance between a question and any span of `source`, once both lose their `DROPPED` words."""
    return Levenshtein.distance(stripped(question), stripped(source[span[0] : span[1]]))


def match_span(source: str, clauses: Sequence[Clause], match: Match) -> Span:
    """Where a match lies in the source, without punctuation at its ends."""
    run = clauses[match.clause].spans(match.first, match.words)
    return without_edge_punctuation(source, run)


def without_edge_punctuation(source: str, run: Iterable[Span]) -> Span:
    """The span from a run's first word to its last, leaving out ASCII punctuation other than $ and % at its ends."""
    spans = list(run)
    kept = [span for span in spans if source[span[0] : span[1]] not in _PUNCTUATION] or spans
    return kept[0][0], kept[-1][1]
