"""Whether a dialogue is like those that a reader was trained on."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from labeling.records import Utterance
from segmenter.english.words import content_stems

_FAMILIAR_PERCENT = 98
_LEAST_DEVIATION = 0.25
"""Of a logarithm. Without it, data whose questions all have six words would make seven a surprise."""


class Familiarity(NamedTuple):
    """The mean and deviation of each of `_sizes` in the training data, and how far above them a dialogue may lie."""

    means: Sequence[float]
    deviations: Sequence[float]
    most_excess: float

    @classmethod
    def fit(cls, utterances: Sequence[Utterance]) -> Self:
        """Return what is usual among those utterances that have a scenario, or if none has, among all."""
        usual = [utterance for utterance in utterances if utterance.scenario] or utterances
        sizes = np.array(list(map(_sizes, usual)))
        unlimited = cls(sizes.mean(axis=0).tolist(), np.maximum(sizes.std(axis=0), _LEAST_DEVIATION).tolist(), 0.0)
        limit = np.percentile(list(map(unlimited._excess, usual)), _FAMILIAR_PERCENT)
        return unlimited._replace(most_excess=max(float(limit), len(unlimited.means)))

    def knows(self, utterance: Utterance) -> bool:
        """Return whether the question and scenario are about as short and plain as those trained on."""
        return self._excess(utterance) <= self.most_excess

    def _excess(self, utterance: Utterance) -> float:
        return float(np.maximum(0, (_sizes(utterance) - self.means) / self.deviations).sum())


def _sizes(utterance: Utterance) -> np.ndarray:
    """The logarithms of the words in the question, in the scenario, and in the question but not the rule text."""
    own_words = content_stems(utterance.question) - content_stems(utterance.rule_text)
    return np.log1p([len(utterance.question.split()), len(utterance.scenario.split()), len(own_words)])
