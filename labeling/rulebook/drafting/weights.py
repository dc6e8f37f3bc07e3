"""The drafter's logistic models, as `tuning/fit_drafts.py` writes them."""

import functools
import json
import math
from collections.abc import Mapping
from typing import Any

from labeling.semantic_models import DRAFT_WEIGHTS_FILE


def probability(model: str, signs: Mapping[str, float]) -> float:
    """Return the probability that the model of this name gives, from the value of each of its signs."""
    weights = stored_weights()[model]
    return 1 / (1 + math.exp(-sum(weights.get(name, 0) * value for name, value in signs.items())))


@functools.cache
def stored_weights() -> dict[str, dict[str, Any]]:
    """Return each model's weight for each sign, and the `head` of a `SecondReading`."""
    return json.loads(DRAFT_WEIGHTS_FILE.read_bytes())
