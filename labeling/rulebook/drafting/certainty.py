"""The probability that a draft's logic is right, from what it guessed, what it left over and what a model thinks."""

import functools
import json
import math
from collections.abc import Mapping

from labeling.evidence.finding import MOST_INFERRED
from labeling.semantic_models import CERTAINTY_WEIGHTS_FILE

AGREEMENT = "agreement"
"""The sign that only a model gives."""
_MOST_OF_A_KIND = 2


def certainty(signs: Mapping[str, float]) -> float:
    """Return the probability, from a structure's `doubts` and perhaps its `AGREEMENT`."""
    weights = _weights()["model" if AGREEMENT in signs else "words"]
    odds = math.exp(sum(weights.get(name, 0) * value for name, value in features(signs).items()))
    return round(min(MOST_INFERRED, odds / (1 + odds)), 2)


def features(signs: Mapping[str, float]) -> dict[str, float]:
    """Return what the weights multiply. A third doubt of one kind adds little."""
    return {"bias": 1.0, **{name: min(float(value), _MOST_OF_A_KIND) for name, value in signs.items()}}


@functools.cache
def _weights() -> dict[str, dict[str, float]]:
    """What `tuning/fit_certainty.py` writes: those for a draft with a model, and for one without."""
    return json.loads(CERTAINTY_WEIGHTS_FILE.read_bytes())
