"""Labeling functions that look for the question's words in the rule text."""

from collections.abc import Sequence

from labeling.edit_distance import match_span, nearest_run, strip_clause
from labeling.functions.case import Case
from labeling.words import Word
from segmenter.units import Span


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
    asked = [word.stem for word in case.words]
    best: tuple[float, Span] | None = None
    for sentence in case.likely_sentences:
        words = [word for word in sentence if not word.is_punctuation]
        # Smith-Waterman: each cell holds the best score of a stretch that ends here, and its first word.
        above = [(0.0, 0)] * (len(asked) + 1)
        for index, word in enumerate(words):
            skip, fresh = 0.15 + 0.25 * word.is_content, (0.0, index + 1)
            if word.stem not in case.weights and not any(score for score, _ in above):
                continue  # No stretch is under way, and none starts here.
            row = [fresh]
            for column, stem in enumerate(asked):
                cell = max((above[column + 1][0] - skip, above[column + 1][1]), (row[-1][0] - 0.1, row[-1][1]), fresh)
                if stem == word.stem:
                    score, first = above[column]
                    cell = max(cell, (score + 0.15 + case.weights[stem], first if score else index))
                    if cell[0] > (best[0] if best else 0.6):
                        best = cell[0], (words[cell[1]].start, word.end)
                row.append(cell)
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
