"""Labeling functions that look for the question's words in the rule text."""

from collections.abc import Sequence

from labeling.alignment.edit_distance import match_span, nearest_run, strip_clause
from labeling.alignment.functions.case import Case
from segmenter.english.words import Word
from segmenter.units import Span

_LEAST_STRETCH = 0.6
_NO_COLUMNS: frozenset[int] = frozenset()


def edit_distance(case: Case) -> Span | None:
    """The paper's search, ignoring case. It abstains if the edits come to over 70% of the question's length."""
    question = strip_clause(case.question, fold_case=True).text
    match = nearest_run(question, case.rule.folded_clauses)
    if match is None or match.distance > 0.7 * len(question):
        return None
    return match_span(case.rule.text, case.rule.folded_clauses, match)


def rare_stems(case: Case) -> Span | None:
    """The run of words that holds most of the question's stems, weighted by rarity, and little else."""
    return case.windows[0][1] if case.windows else None


def word_order(case: Case) -> Span | None:
    """The longest stretch that has the question's words in the question's order."""
    columns_of: dict[str, set[int]] = {}
    for column, word in enumerate(case.words):
        columns_of.setdefault(word.stem, set()).add(column)
    # The most that each sentence could score. One that cannot reach the best so far is not read.
    gains = {stem: len(columns) * (0.15 + case.weights[stem]) for stem, columns in columns_of.items()}
    likely = case.likely_sentences
    stem_sets = ({word.stem for word in words} for words in likely)
    ceilings = [sum(gain for stem, gain in gains.items() if stem in stems) for stems in stem_sets]
    best: tuple[float, int, Span | None] = (_LEAST_STRETCH, 1, None)
    for index in sorted(range(len(likely)), key=ceilings.__getitem__, reverse=True):
        if ceilings[index] < best[0] - 1e-9:
            break
        score, span = _best_stretch(case, [word for word in likely[index] if not word.is_punctuation], columns_of)
        if (score, -index) > best[:2]:
            best = score, -index, span
    return best[2]


def _best_stretch(case: Case, words: Sequence[Word], columns_of: dict[str, set[int]]) -> tuple[float, Span | None]:
    """Smith-Waterman: each cell holds the best score of a stretch that ends here, and its first word.

    Only cells above zero are kept and visited, since a long question leaves most at zero.
    """
    best_score, best_span, width = 0.0, None, len(case.words)
    above: dict[int, tuple[float, int]] = {}
    matched = [index for index, word in enumerate(words) if word.stem in columns_of]
    for index in range(matched[0], matched[-1] + 1) if matched else ():
        word = words[index]
        matches = columns_of.get(word.stem, _NO_COLUMNS)
        if not (matches or above):
            continue
        skip, row, column = 0.15 + 0.25 * word.is_content, {}, 0
        for start in sorted(matches.union(above)):
            if start < column:
                continue
            score, first, column = 0.0, index, start
            while column < width and (column == start or score > 0):
                score -= 0.1
                if (upper := above.get(column)) and (skipped := (upper[0] - skip, upper[1])) > (score, first):
                    score, first = skipped
                if column in matches:
                    before, its_first = above.get(column - 1, (0.0, index))
                    score, first = max((score, first), (before + 0.15 + case.weights[word.stem], its_first))
                    if score > best_score:
                        best_score, best_span = score, (words[first].start, word.end)
                if score > 0:
                    row[column] = score, first
                column += 1
        above = row
    return best_score, best_span


def whole_unit(case: Case) -> Span | None:
    """The unit that is most like the question as a whole. Short bullets win here over long lead-ins."""
    scored = [(case.overlap(words), -index) for index, words in enumerate(case.rule.unit_words)]
    score, index = max(scored, default=(0.0, 0))
    return _content_span(case.rule.unit_words[-index]) if score > 0.25 else None


def _content_span(words: Sequence[Word]) -> Span | None:
    content = [word for word in words if word.is_content]
    return (content[0].start, content[-1].end) if content else None
