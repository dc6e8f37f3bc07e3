"""A question and a rule text, with the measures that the labeling functions share."""

import functools
import itertools
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from labeling.alignment.rarity import Rarity
from labeling.quantities import find_quantities
from labeling.rule import Rule
from segmenter.english.lexicon import NEGATIVE_PREFIXES
from segmenter.english.words import Word, words_of
from segmenter.units import Span

_STEM = operator.attrgetter("stem")


@dataclass
class Case:
    """One question about one rule text: what a built-in labeling function is given."""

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
        """The `marked_words`, without punctuation."""
        return [word for word in self.marked_words if not word.is_punctuation]

    @functools.cached_property
    def marked_words(self) -> list[Word]:
        """The question's words and punctuation marks.

        A word that the rule text lacks takes the stem of its opposite or of a near spelling there, so that "unemployed"
        matches "employed", and "license" matches "licence".
        """
        rule_stems = set(self.rule.stems)
        words = words_of(self.question)
        for index, word in enumerate(words):
            if word.is_content and word.stem not in rule_stems and word.stem.isalpha() and len(word.stem) > 3:
                forms = {form for p in NEGATIVE_PREFIXES for form in (p + word.stem, word.stem.removeprefix(p))}
                nearest = process.extractOne(word.stem, self.rule.stems, scorer=fuzz.ratio, score_cutoff=80)
                if forms & rule_stems:
                    words[index] = word._replace(stem=min(forms & rule_stems))
                elif nearest and nearest[0][0] == word.stem[0]:
                    words[index] = word._replace(stem=nearest[0])
        return words

    @functools.cached_property
    def weights(self) -> dict[str, float]:
        """How much each of the question's stems counts: its rarity, less a fifth if it is one of the rule's topics."""
        topics, weighed = self.rule.topics, zip(self.words, self.rarity.weights(self.words), strict=True)
        return {word.stem: weight * (0.8 if word.stem in topics else 1) for word, weight in weighed}

    @functools.cached_property
    def content(self) -> set[str]:
        """The stems of the question's content words."""
        return {word.stem for word in self.words if word.is_content}

    @functools.cached_property
    def likely_sentences(self) -> list[list[Word]]:
        """The sentences that share a content word with the question."""
        pairs = zip(self.rule.sentence_words, self.rule.sentence_stems, strict=True)
        return [words for words, stems in pairs if not stems.isdisjoint(self.content)]

    def is_in_quantity(self, word: Word) -> bool:
        """Whether one of the question's words belongs to a quantity, or to the comparison around it."""
        return any(quantity.phrase[0] <= word.start < quantity.phrase[1] for quantity in find_quantities(self.question))

    def overlap(self, words: Sequence[Word], precision: float = 0.5) -> float:
        """How alike some words and the question are, from 0 to 1: an F-measure of their stems, by weight.

        `precision` is how much extra words matter, and the rest is how much missing ones do.
        """
        asked, found = self.weights, dict(zip(map(_STEM, words), self.rarity.weights(words), strict=True))
        shared = sum([asked[stem] for stem in found if stem in asked])
        return shared / (precision * sum(found.values()) + (1 - precision) * sum(asked.values()) or 1)

    @functools.cached_property
    def windows(self) -> list[tuple[float, Span]]:
        """Up to five (score, span) runs of words that best match the question, best first, no two overlapping."""
        kept: list[tuple[float, Span]] = []
        for _, _, span, score in sorted(itertools.chain.from_iterable(map(self._windows, self.likely_sentences))):
            for _, other in kept:
                if span[1] > other[0] and other[1] > span[0]:
                    break
            else:
                kept.append((score, span))
                if len(kept) == 5:
                    break
        return kept

    def _windows(self, words: Sequence[Word]) -> Iterator[tuple[int, int, Span, float]]:
        """Each run's rank (higher scores first, and then shorter runs), span and score."""
        weights, content = self.weights, self.content
        missing, reach = 0.7 * sum(weights.values()), 3 * len(self.words) + 5
        openings = [index for index, word in enumerate(words) if word.stem in content]
        stretch = words[openings[0] : openings[-1] + 1]
        sized = list(zip(self.rarity.weights(stretch), map(_STEM, stretch), stretch, strict=True))
        for first in openings:
            seen, shared, size, start = set(), 0.0, 0.0, words[first].start
            for word_size, stem, word in sized[first - openings[0] : first - openings[0] + reach]:
                size += word_size
                if stem in weights and stem not in seen:
                    seen.add(stem)
                    shared += weights[stem]
                    if word.is_content:
                        score = shared / (0.3 * size + missing)
                        yield -round(score * 1e9), word.end - start, (start, word.end), score
