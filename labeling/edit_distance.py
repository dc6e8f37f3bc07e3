"""The paper's aligner: the run of words with the least character edit distance from a question."""

import bisect
import functools
import itertools
import re
import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import LCSseq, Levenshtein

from segmenter.units import Span, spaced_words, word_matches

Place = Callable[[int, int], Span]

DROPPED = frozenset({"do", "did", "does", "is", "are", "was", "were", "have", "will", "would", "?"})
_DROPPED_OR_SPACED = DROPPED | {f" {word}" for word in DROPPED}
_PUNCTUATION = frozenset(string.punctuation) - {"$", "%"}
_LONG_QUESTION, _LONG_CLAUSE = 100, 300
"""When both have more characters than this, `_scan` is quicker than `_search`."""


class Clause:
    """A sentence without its dropped words. Word i is `text[starts[i]:ends[i]]` here and `spans[i]` in the source.

    Most clauses lose to another on their text alone, so the offsets are worked out on first use. `place` maps a span of
    `source` to where it should be reported.
    """

    def __init__(self, source: str, start: int, end: int, fold_case: bool, place: Place | None = None) -> None:
        self._where, self._place = (source, start, end), place
        words = spaced_words(source[start:end])
        self._is_kept = [word.lower() not in _DROPPED_OR_SPACED for word in words]
        self._words = list(itertools.compress(words, self._is_kept))
        if fold_case:
            self._words = [word.lower().replace("’", "'") for word in self._words]
        if self._words:
            self._words[0] = self._words[0].lstrip(" ")
        self.text = "".join(self._words)

    @functools.cached_property
    def ends(self) -> list[int]:
        return list(itertools.accumulate(map(len, self._words)))

    @functools.cached_property
    def starts(self) -> list[int]:
        return [end + (word[0] == " ") for end, word in zip([0, *self.ends], self._words, strict=False)]

    @property
    def spans(self) -> list[Span]:
        return self.run_spans(0, len(self._words))

    def run_spans(self, first: int, count: int) -> list[Span]:
        """`spans[first : first + count]`."""
        kept = itertools.compress(word_matches(*self._where), self._is_kept)
        spans = list(map(re.Match.span, itertools.islice(kept, first, first + count)))
        return list(itertools.starmap(self._place, spans)) if self._place else spans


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
    """`source[start:end]` without the `DROPPED` words: "Do you rent?" gives "you rent".

    `fold_case` also lowers the case and straightens apostrophes.
    """
    return Clause(source, start, len(source) if end is None else end, fold_case)


def nearest_run(question: str, clauses: Sequence[Clause]) -> Match | None:
    """The best match among all runs of words inside one clause. The search prunes, but is exact.

    An edit script keeps only a common subsequence, so a run is at least `len(question) - LCS` away, and no run
    has a longer LCS with the question than the text around it has.
    """
    size = len(question)
    bounds = sorted((size - LCSseq.similarity(question, c.text), i) for i, c in enumerate(clauses) if c.text)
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
    text, starts, ends = clause.text, clause.starts, clause.ends
    size, cutoff = len(question), len(question) + len(text) if cutoff is None else cutoff
    best: Match | None = None
    for first, start, bound in _by_bound(question, text, starts, cutoff):
        if bound > cutoff:
            break
        low = bisect.bisect_left(ends, start + size - cutoff, first)
        runs = [text[start:end] for end in ends[low : bisect.bisect_right(ends, start + size + cutoff, low)]]
        if nearest := process.extractOne(question, runs, scorer=Levenshtein.distance, score_cutoff=cutoff):
            match = Match(int(nearest[1]), index, low + nearest[2] - first + 1, first)
            if best is None or match < best:
                best, cutoff = match, match.distance
    return best


def _by_bound(question: str, text: str, starts: list[int], cutoff: int) -> Iterator[tuple[int, int, int]]:
    """Each word's index and start, with the least distance that a run from it can have, lowest first.

    A run's characters beyond the question's length cost as much as they gain, so only a piece that long counts.
    """
    size = len(question)
    pieces = [text[start : start + size] for start in starts]
    scored = process.extract(question, pieces, scorer=LCSseq.similarity, limit=None, score_cutoff=max(0, size - cutoff))
    return ((first, starts[first], size - int(shared)) for _, shared, first in scored)


def _scan(question: str, clause: Clause, index: int) -> Match:
    """The clause's best match, from one edit-distance table in which a run may start at any word (Sellers, 1980).

    It takes one pass over the clause for each character of the question, where `_search` compares run after run.
    """
    text, word_count = np.array(list(map(ord, clause.text))), len(clause.starts)
    # A cell is edits * word_count + the words after the run's first, so among equals the shorter run is least.
    insertions = np.arange(len(text) + 1) * word_count
    row = np.full(len(text) + 1, (len(text) + 1) * word_count)
    row[clause.starts] = np.arange(word_count)[::-1]
    # Less its column's insertions, a row takes insertions into account by a running minimum.
    row = np.minimum.accumulate(row - insertions)
    for char in question:
        diagonal = row[:-1] - (text == ord(char)) * word_count
        row += word_count
        np.minimum(row[1:], diagonal, out=row[1:])
        np.minimum.accumulate(row, out=row)
    cells = (divmod(cell, word_count) for cell in (row + insertions)[clause.ends].tolist())
    runs = ((distance, word_count - 1 - later_words, last) for last, (distance, later_words) in enumerate(cells))
    # Where two words touch, the empty run between them may tie with a real one. The word before it is as near.
    return min(Match(distance, index, max(1, last - first + 1), min(first, last)) for distance, first, last in runs)


def distance_between(question: str, source: str, span: Span) -> int:
    """The edit distance between a question and any span of `source`, once both lose their `DROPPED` words."""
    return Levenshtein.distance(strip_clause(question).text, strip_clause(source, *span).text)


def match_span(source: str, clauses: Sequence[Clause], match: Match) -> Span:
    """Where a match lies in the source, without punctuation at its ends."""
    run = clauses[match.clause].run_spans(match.first, match.words)
    return without_edge_punctuation(source, run)


def without_edge_punctuation(source: str, run: Iterable[Span]) -> Span:
    """The span from a run's first word to its last, leaving out ASCII punctuation other than $ and % at its ends."""
    spans = list(run)
    kept = [span for span in spans if source[span[0] : span[1]] not in _PUNCTUATION] or spans
    return kept[0][0], kept[-1][1]
