"""The paper's aligner: the run of words with the least character edit distance from a question."""

import bisect
import re
import string
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import LCSseq, Levenshtein

from segmenter.units import Span, word_spans

DROPPED = frozenset({"do", "did", "does", "is", "are", "was", "were", "have", "will", "would", "?"})
_PLAIN_WORDS = re.compile(r"[A-Za-z0-9 ]*\??")
_PUNCTUATION = frozenset(string.punctuation) - {"$", "%"}
_LONG_QUESTION, _LONG_CLAUSE = 100, 300
"""When both have more characters than this, `_scan` is quicker than `_search`."""


class Clause(NamedTuple):
    """A sentence without its dropped words. Word i is `text[starts[i]:ends[i]]` here and `spans[i]` in the source."""

    text: str
    starts: list[int]
    ends: list[int]
    spans: list[Span]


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
    pieces, starts, ends, spans = [], [], [], []
    length = 0
    for span in word_spans(source, start, end):
        first, last = span
        word = source[first:last]
        if (lower := word.lower()) in DROPPED:
            continue
        if fold_case:
            word = lower.replace("’", "'")
        if length and source[first - 1].isspace():
            starts.append(length + 1)
            word = " " + word
        else:
            starts.append(length)
        pieces.append(word)
        ends.append(length := length + len(word))
        spans.append(span)
    return Clause("".join(pieces), starts, ends, spans)


def stripped_text(source: str, fold_case: bool = False) -> str:
    """The `text` of `strip_clause(source)`, without working out where its words are."""
    if not _PLAIN_WORDS.fullmatch(source):
        return strip_clause(source, fold_case=fold_case).text
    text = " ".join([word for word in source.rstrip("? ").split() if word.lower() not in DROPPED])
    return text.lower() if fold_case else text


def nearest_run(question: str, clauses: Sequence[Clause]) -> Match | None:
    """The best match among all runs of words inside one clause. The search prunes, but is exact.

    An edit script keeps only a common subsequence, so a run is at least `len(question) - LCS` away, and no run
    has a longer LCS with the question than the text around it has.
    """
    size = len(question)
    bounds = sorted((size - LCSseq.similarity(question, c.text), i) for i, c in enumerate(clauses) if c.spans)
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
    text, starts, ends, _ = clause
    size = len(question)
    # Runs of about the question's length give a tight cutoff cheaply.
    lasts = [min(bisect.bisect_left(ends, start + size, first), len(ends) - 1) for first, start in enumerate(starts)]
    probes = [text[start : ends[last]] for start, last in zip(starts, lasts, strict=True)]
    if probe := process.extractOne(question, probes, scorer=Levenshtein.distance, score_cutoff=cutoff):
        cutoff = int(probe[1])
    assert cutoff is not None
    best: Match | None = None
    for first, start in enumerate(starts):
        if len(text) - start < size - cutoff:
            break
        if size - LCSseq.similarity(question, text[start : start + size + cutoff]) > cutoff:
            continue
        low = bisect.bisect_left(ends, start + size - cutoff, first)
        high = bisect.bisect_right(ends, start + size + cutoff, low)
        runs = [text[start:end] for end in ends[low:high]]
        if nearest := process.extractOne(question, runs, scorer=Levenshtein.distance, score_cutoff=cutoff):
            match = Match(int(nearest[1]), index, low + nearest[2] - first + 1, first)
            if best is None or match < best:
                best, cutoff = match, match.distance
    return best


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
    return Levenshtein.distance(stripped_text(question), strip_clause(source, *span).text)


def match_span(source: str, clauses: Sequence[Clause], match: Match) -> Span:
    """Where a match lies in the source, without punctuation at its ends."""
    run = clauses[match.clause].spans[match.first : match.first + match.words]
    return without_edge_punctuation(source, run)


def without_edge_punctuation(source: str, run: Iterable[Span]) -> Span:
    """The span from a run's first word to its last, leaving out ASCII punctuation other than $ and % at its ends."""
    spans = list(run)
    kept = [span for span in spans if source[span[0] : span[1]] not in _PUNCTUATION] or spans
    return kept[0][0], kept[-1][1]
