"""The probability that a draft's logic is right, from what it guessed, what it left over and what a model thinks."""

from collections.abc import Mapping

from labeling.evidence.finding import MOST_INFERRED
from labeling.rulebook.drafting.accounting import MISSED
from labeling.rulebook.drafting.weights import probability

AGREEMENT = "agreement"
"""The sign that says how far a model bears a draft's logic out."""
_MOST_OF_A_KIND = 2


def certainty(signs: Mapping[str, float]) -> float:
    """Return the probability, from a structure's `doubts` and perhaps its `AGREEMENT`."""
    return round(min(MOST_INFERRED, probability("model" if MISSED in signs else "words", features(signs))), 2)


def features(signs: Mapping[str, float]) -> dict[str, float]:
    """Return what the weights multiply. A third doubt of one kind adds little."""
    return {"bias": 1.0, **{name: min(float(value), _MOST_OF_A_KIND) for name, value in signs.items()}}
