"""The built-in labeling functions. Each proposes the span that states a question's condition, or abstains."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from labeling.edit_distance import match_span, nearest_run, strip_clause
from labeling.rule import Rule
from labeling.words import NEGATIVE_PREFIXES, Rarity, Word, words_of
from segmenter.units import Span

_MONTHS = "januari februari march april june juli august septemb octob novemb decemb"


@dataclass
class Case:
    """One question about one rule text."""

    rule: Rule
    question: str
    rarity: Rarity
    after: int | None = None
    """Where the condition asked just before this one ends. Known only when the whole tree is."""
    before: int | None = None
    """Where the condition asked just after this one starts."""
    repeated: frozenset[str] = frozenset()
    """Content stems that other questions of the same dialogue have too."""

    @functools.cached_property
    def words(self) -> list[Word]:
        """The question's words. One that the rule text lacks takes the stem of its opposite or of its misspelling."""
        known = set(self.rule.stems)
        words = [word for word in words_of(self.question) if not word.is_punctuation]
        for index, word in enumerate(words):
            if word.is_content and word.stem not in known and word.stem.isalpha() and len(word.stem) > 3:
                forms = {form for p in NEGATIVE_PREFIXES for form in (p + word.stem, word.stem.removeprefix(p))}
                near = process.extractOne(word.stem, self.rule.stems, scorer=fuzz.ratio, score_cutoff=80)
                if forms & known:
                    words[index] = word._replace(stem=min(forms & known))
                elif near and near[0][0] == word.stem[0]:
                    words[index] = word._replace(stem=near[0])
        return words

    @functools.cached_property
    def weights(self) -> dict[str, float]:
        """A stem that the rule text repeats is its topic, and says less about where a condition is."""
        return {w.stem: self.rarity.weight(w) * (0.8 if w.stem in self.rule.topics else 1) for w in self.words}

    @functools.cached_property
    def content(self) -> set[str]:
        return {word.stem for word in self.words if word.is_content}

    @functools.cached_property
    def likely_sentences(self) -> list[list[Word]]:
        """The sentences that share a content word with the question."""
        return [words for words in self.rule.sentence_words if any(word.stem in self.content for word in words)]

    def overlap(self, words: Sequence[Word], precision: float = 0.5) -> float:
        """A weighted F-measure of the stems that the words and the question share."""
        own = {word.stem: self.rarity.weight(word) for word in words}
        shared = sum(self.weights.get(stem, 0) for stem in own)
        return shared / (precision * sum(own.values()) + (1 - precision) * sum(self.weights.values()) or 1)

    @functools.cached_property
    def windows(self) -> list[tuple[float, Span]]:
        """The runs of words that best match the question's stems, best first, no two overlapping."""
        kept: list[tuple[float, Span]] = []
        scored = (window for words in self.likely_sentences for window in self._windows(words))
        for score, span in sorted(scored, key=lambda item: (-round(item[0], 9), item[1][1] - item[1][0], item[1])):
            if all(span[1] <= other[0] or other[1] <= span[0] for _, other in kept):
                kept.append((score, span))
                if len(kept) == 5:
                    break
        return kept

    def _windows(self, words: Sequence[Word]) -> Iterator[tuple[float, Span]]:
        wanted, reach = sum(self.weights.values()), 3 * len(self.words) + 5
        sizes = [self.rarity.weight(word) for word in words]
        end = max(index for index, word in enumerate(words) if word.stem in self.content) + 1
        for first, opening in enumerate(words):
            if opening.stem not in self.content:
                continue
            seen, shared, size = set(), 0.0, 0.0
            for word, own in zip(words[first : min(end, first + reach)], sizes[first : first + reach], strict=False):
                size += own
                if word.stem in self.weights and word.stem not in seen:
                    seen.add(word.stem)
                    shared += self.weights[word.stem]
                    if word.is_content:
                        yield shared / (0.3 * size + 0.7 * wanted), (opening.start, word.end)


def edit_distance(case: Case) -> Span | None:
    """The paper's search, without regard to case."""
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


def numbers(case: Case) -> Span | None:
    """The one place that has all of the question's numbers and months."""
    wanted = {word.stem for word in case.words if word.stem[0].isdigit() or word.stem in _MONTHS.split()}
    places = [span for _, span in case.windows if wanted <= {word.stem for word in case.rule.words_in(span)}]
    return places[0] if wanted and len(places) == 1 else None


def tree_order(case: Case) -> Span | None:
    """A tree mostly asks in the text's order: a good match between the questions before and after this one."""
    if case.after is None and case.before is None:
        return None
    start, end = case.after or 0, len(case.rule.text) if case.before is None else case.before
    good = (span for score, span in case.windows if score >= 0.7 * case.windows[0][0])
    return next((span for span in good if start <= span[0] and span[1] <= end), None)


def own_words(case: Case) -> Span | None:
    """Where one dialogue's questions share a frame ("Do you need a loan for …?"), the words that differ."""
    own = [word for word in case.words if word.stem not in case.repeated]
    if len(case.repeated) < 2 or not any(word.is_content for word in own):
        return None
    windows = Case(case.rule, " ".join(case.question[word.start : word.end] for word in own), case.rarity).windows
    near = (span for _, span in windows if any(a <= span[0] and span[1] <= b for _, (a, b) in case.windows[:2]))
    return next(near, None)


def _content_span(words: Sequence[Word]) -> Span | None:
    content = [word for word in words if word.is_content]
    return (content[0].start, content[-1].end) if content else None


def distance_to(case: Case, span: Span) -> int:
    """The paper's measure, between the question and any span."""
    return Levenshtein.distance(strip_clause(case.question).text, strip_clause(case.rule.text, *span).text)


BUILT_IN: dict[Callable[[Case], Span | None], float] = {
    edit_distance: 1.0,
    rare_stems: 1.1,
    word_order: 1.0,
    whole_unit: 0.9,
    numbers: 1.0,
    tree_order: 0.8,
    own_words: 0.8,
}
"""Each function with the weight of its vote."""
NEED_TREE = (tree_order, own_words)
"""These read the other questions of the dialogue, so they abstain at inference."""
