"""Matches rule texts by their words, with BM25."""

import array
import functools
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from segmenter.english.words import words_of

_SATURATION, _LENGTH_DISCOUNT = 1.2, 0.75  # BM25's usual k1 and b.
_UNSEEN_TEXTS = 20  # Counted in with the real ones: in a folder of three, a word that one of them has is still rare.


class WordIndex:
    """The BM25 weight of each stem in each of `rule_texts`."""

    def __init__(self, rule_texts: Sequence[str]) -> None:
        columns: dict[str, int] = defaultdict(itertools.count().__next__)
        occurrences, starts = array.array("i"), [0]
        for text in rule_texts:
            occurrences.extend(map(columns.__getitem__, _stems(text)))
            starts.append(len(occurrences))
        self._columns, lengths = dict(columns), np.diff(starts)
        ones = np.ones(len(occurrences), np.float32)
        self._weights = sparse.csr_array((ones, occurrences, starts), (len(rule_texts), len(columns))).tocsc()
        self._weights.sum_duplicates()
        counts, mean_length = self._weights.data, max(1, len(occurrences)) / max(1, len(rule_texts))
        damping = 1 - _LENGTH_DISCOUNT + _LENGTH_DISCOUNT * lengths[self._weights.indices] / mean_length
        counts[:] = counts * (_SATURATION + 1) / (counts + _SATURATION * damping)

    def shares(self, text: str, padding: float) -> np.ndarray:
        """Return each rule text's BM25 score for `text`, as a share of what all of its words would give, once each.

        Unlike the raw score, a share means the same for any query and folder. `padding` counts as so many more rare
        words that match nothing, so that a text of one word cannot match in full.
        """
        stems = sorted(set(_stems(text)))
        postings = self._weights[:, [self._columns[stem] for stem in stems if stem in self._columns]]
        texts = self._weights.shape[0] + _UNSEEN_TEXTS
        rarities = np.log(texts / (np.diff(postings.indptr) + 0.5)) / np.log(texts / 0.5)  # 1 for an unseen word.
        unseen_words = len(stems) - len(rarities)
        return postings @ rarities / (rarities.sum() + unseen_words + padding)


def _stems(text: str) -> Iterator[str]:
    return itertools.chain.from_iterable(map(_chunk_stems, text.split()))


@functools.lru_cache(maxsize=100_000)
def _chunk_stems(chunk: str) -> tuple[str, ...]:
    return tuple(word.stem for word in words_of(chunk) if word.is_content)
