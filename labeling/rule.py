"""A rule text, prepared once for all the questions about it."""

import bisect
import functools
import operator
from collections import Counter
from collections.abc import Sequence

from labeling.alignment.edit_distance import Clause, strip_clause
from segmenter.english.cleaning import plain_copy
from segmenter.english.words import Word, words_of
from segmenter.layout import Sentence, sentences
from segmenter.nesting import lead_in_indices
from segmenter.units import Span, Unit

_START, _END = operator.attrgetter("start"), operator.attrgetter("end")


class Rule:
    """A rule text (`text`) and its `units`, in order. Its sentences and words are worked out once, on first use."""

    def __init__(self, text: str, units: Sequence[Unit]) -> None:
        self.text, self.units = text, units

    @functools.cached_property
    def sentences(self) -> list[Sentence]:
        """Its titles, list items and sentences."""
        return sentences(self.text)

    @functools.cached_property
    def clauses(self) -> list[Clause]:
        """Each sentence as the edit-distance search reads it."""
        return [strip_clause(self.text, part.body, part.end) for part in self.sentences]

    @functools.cached_property
    def folded_clauses(self) -> list[Clause]:
        """`clauses`, in lower case and without markup."""
        copy = plain_copy(self.text)
        place = None if copy.text == self.text else copy.original
        return [Clause(copy.text, *copy.copied(part.body, part.end), True, place) for part in self.sentences]

    @functools.cached_property
    def sentence_words(self) -> list[list[Word]]:
        """Each sentence's words, without its bullet or number."""
        return [words_of(self.text, part.body, part.end) for part in self.sentences]

    @functools.cached_property
    def sentence_stems(self) -> list[set[str]]:
        """The stems of each sentence's words."""
        return [{word.stem for word in words} for words in self.sentence_words]

    @functools.cached_property
    def words(self) -> list[Word]:
        """All its words and punctuation marks, in order."""
        return [word for sentence in self.sentence_words for word in sentence]

    @functools.cached_property
    def unit_words(self) -> list[list[Word]]:
        """Each unit's words."""
        return list(map(self.words_in, self.units))

    @functools.cached_property
    def stems(self) -> list[str]:
        """The distinct stems of its content words, sorted."""
        return sorted({word.stem for word in self.words if word.is_content})

    @functools.cached_property
    def topics(self) -> set[str]:
        """The stems of content words that occur in more than one sentence."""
        stems = (stem for words in self.sentence_words for stem in {word.stem for word in words if word.is_content})
        return {stem for stem, sentences in Counter(stems).items() if sentences > 1}

    def words_in(self, span: Span | Unit) -> list[Word]:
        """The words that a span or unit overlaps."""
        starts, ends = self._word_edges
        first = bisect.bisect_right(ends, span[0])
        return self.words[first : bisect.bisect_left(starts, span[1], first)]

    def units_in(self, span: Span) -> range:
        """The indices of the units that a span overlaps."""
        first = bisect.bisect_right(self.units, span[0], key=_END)
        return range(first, bisect.bisect_left(self.units, span[1], first, key=_START))

    def shared(self, span: Span, unit_index: int) -> Span:
        """The part of a span that lies in a unit."""
        unit = self.units[unit_index]
        return max(span[0], unit.start), min(span[1], unit.end)

    def sentence_at(self, offset: int) -> int:
        """The index of the sentence that holds a character offset."""
        return max(0, bisect.bisect_right(self.sentences, offset, key=_START) - 1)

    def lead_ins(self, unit_index: int) -> list[Span]:
        """The sentences that introduce the lists that a unit is in, outermost first, without their bullets.

        In "You must not:\\n* own:\\n  * a car", "a car" has "You must not:" and "own:". A title counts only if the list
        follows it directly. A unit that is in no list has none.
        """
        spans: list[Span] = []
        own = self.sentence_at(self.units[unit_index].start)
        index = self._parents[own] if self.sentences and self.sentences[own].kind == "bullet" else None
        while index is not None:
            spans.insert(0, (self.sentences[index].body, self.sentences[index].end))
            index = self._parents[index]
        return spans

    @functools.cached_property
    def _word_edges(self) -> tuple[list[int], list[int]]:
        return list(map(_START, self.words)), list(map(_END, self.words))

    @functools.cached_property
    def _parents(self) -> list[int | None]:
        return lead_in_indices(self.text, self.sentences)
