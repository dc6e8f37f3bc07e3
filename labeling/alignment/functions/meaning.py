"""The votes of the functions that read meaning. The ranker weighs their scores; the votes show who said what."""

import numpy as np

from labeling.alignment.ranking.ranker import Ranking
from labeling.alignment.records import Vote

MEANING_FUNCTIONS = ("same_value", "nearest_meaning", "entailment")


def meaning_votes(ranking: Ranking) -> list[Vote]:
    """Return the vote of each of `MEANING_FUNCTIONS`. One whose model was not needed abstains."""
    features, nothing = ranking.features, np.zeros(len(ranking.texts))
    support = (
        features["same_value"] if features["same_value"].sum() == 1 else nothing,
        features.get("cosine", nothing),
        np.maximum(features.get("yes_settles_unit", nothing), features.get("unit_settles_yes", nothing)),
    )
    return [
        Vote(name, ranking.texts[int(values.argmax())].span if values.max() > 0 else None)
        for name, values in zip(MEANING_FUNCTIONS, support, strict=True)
    ]
