"""How rare each word is in the training rule texts."""

import functools
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from segmenter.english.words import Word, content_stems

_stems_of_chunk = functools.lru_cache(maxsize=100_000)(content_stems)


@dataclass(frozen=True)
class Rarity:
    """Word weights: `counts` says in how many of the `texts` training rule texts each stem occurs.

    `Rarity()`, unfitted, weighs all content words alike.
    """

    texts: int = 0
    counts: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def fit(cls, rule_texts: Iterable[str]) -> Self:
        """Count the stems of distinct training rule texts."""
        counts: Counter[str] = Counter()
        texts = 0
        for text in rule_texts:
            texts += 1
            counts.update(set().union(*map(_stems_of_chunk, text.split())))
        # Stems seen once weigh almost what unseen ones do, and are most of a large corpus's vocabulary.
        return cls(texts, {stem: count for stem, count in sorted(counts.items()) if count > 1})

    def weight(self, word: Word) -> float:
        """From 0.5 for a content word that is in every text to 1 for one that is in none; little for the others."""
        if word.is_content:
            return self._weights.get(word.stem, 1.0)
        return 0.0 if word.is_punctuation else 0.15

    def weights(self, words: Iterable[Word]) -> list[float]:
        """The `weight` of each word."""
        return list(map(self.weight, words))

    @functools.cached_property
    def _weights(self) -> dict[str, float]:
        return {stem: 1 - 0.5 * math.log(count + 1) / math.log(self.texts + 2) for stem, count in self.counts.items()}
