"""Labeling functions that look for the question's words in the rule text."""

from collections.abc import Sequence

from labeling.edit_distance import match_span, nearest_run, strip_clause
from labeling.functions.case import Case
from labeling.words import Word
from segmenter.units import Span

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
    best: tuple[float, Span] | None = None
    width, weights = len(case.words), case.weights
    # The most that a sentence could score. One that cannot reach the best so far is not read.
    ceilings = [
        sum(0.15 + weights[stem] for stem in {w.stem for w in sentence} & columns_of.keys() for _ in columns_of[stem])
        for sentence in case.likely_sentences
    ]
    for sentence, ceiling in zip(case.likely_sentences, ceilings, strict=True):
        if best and ceiling < best[0] - 1e-9:
            continue
        words = [word for word in sentence if not word.is_punctuation]
        # Smith-Waterman: each cell holds the best score of a stretch that ends here, and its first word. Only cells
        # above zero are kept and visited, since a long question leaves most at zero.
        above: dict[int, tuple[float, int]] = {}
        for index, word in enumerate(words):
            matches = columns_of.get(word.stem, _NO_COLUMNS)
            if not (matches or above):
                continue
            skip, row, column = 0.15 + 0.25 * word.is_content, {}, 0
            for start in sorted(matches.union(above)):
                if start < column:
                    continue
                cell, column = (0.0, index), start
                while column < width and (column == start or cell[0] > 0):
                    cell = cell[0] - 0.1, cell[1]
                    if (upper := above.get(column)) and (skipped := (upper[0] - skip, upper[1])) > cell:
                        cell = skipped
                    if column in matches:
                        score, first = above.get(column - 1, (0.0, index))
                        cell = max(cell, (score + 0.15 + weights[word.stem], first))
                        if cell[0] > (best[0] if best else 0.6):
                            best = cell[0], (words[cell[1]].start, word.end)
                    if cell[0] > 0:
                        row[column] = cell
                    column += 1
            above = row
    return best[1] if best else None


def whole_unit(case: Case) -> Span | None:
    """The unit that is most like the question as a whole. Short bullets win here over long lead-ins."""
    scored = [(case.overlap(case.rule.words_in(unit)), -index) for index, unit in enumerate(case.rule.units)]
    score, index = max(scored, default=(0.0, 0))
    return _content_span(case.rule.words_in(case.rule.units[-index])) if score > 0.25 else None


def _content_span(words: Sequence[Word]) -> Span | None:
    content = [word for word in words if word.is_content]
    return (content[0].start, content[-1].end) if content else None
