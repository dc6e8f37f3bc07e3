"""The votes of the functions that read meaning. The ranker weighs their scores; the votes show who said what."""

import numpy as np

from labeling.alignment import Vote
from labeling.ranking.ranker import Ranking


def meaning_votes(ranking: Ranking) -> list[Vote]:
    """Return the votes of `same_value`, `nearest_meaning` and `entailment`. One that was not needed abstains."""
    features, nothing = ranking.features, np.zeros(len(ranking.texts))
    has_value = features["same_value"]
    support = {
        "same_value": has_value if has_value.sum() == 1 else nothing,
        "nearest_meaning": features.get("cosine", nothing),
        "entailment": np.maximum(features.get("yes_settles_unit", nothing), features.get("unit_settles_yes", nothing)),
    }
    return [
        Vote(name, ranking.texts[values.argmax()].span if values.max() > 0 else None)
        for name, values in support.items()
    ]
