"""Weighs the scenario model's readings against plain word overlap, which it often overlooks."""

import math
from collections.abc import Mapping, Sequence

from labeling.polarity import negations
from labeling.words import Word, words_of
from model.factored.boosting import Classifier
from model.factored.cues import Cues

Readings = Mapping[int, Sequence[float]]
"""By unit, the probabilities of entailment, contradiction and neutral."""


def hear(classifier: Classifier, cues: Cues, scenario: str, raw: Readings) -> Readings:
    if not classifier.trees:
        return raw
    return dict(zip(raw, classifier.probabilities(hearing_features(cues, scenario, raw)), strict=True))


def hearing_features(cues: Cues, scenario: str, raw: Readings) -> list[dict[str, float]]:
    told = words_of(scenario)
    places = {word.stem: place for place, word in enumerate(told) if word.is_content}

    def shared(words: Sequence[Word]) -> tuple[float, float]:
        """The weight of the words that the scenario has too, and their share."""
        own = {word.stem: cues.rarity.weight(word) for word in words if word.is_content}
        weight = sum(value for stem, value in own.items() if stem in places)
        return weight, weight / (sum(own.values()) or 1)

    overlaps = [shared(words) for words in cues.words]
    on_topic, best_share = shared(cues.rule.words)[0], max(share for _, share in overlaps)
    least_neutral = min((reading[2] for reading in raw.values()), default=1.0)
    rows = []
    for index, (entailment, contradiction, neutral) in raw.items():
        words = cues.words[index]
        first = min((places[word.stem] for word in words if word.is_content and word.stem in places), default=0)
        rows.append(
            {
                "entailment": entailment,
                "contradiction": contradiction,
                "neutral": neutral,
                "leaning": math.log((entailment + 1e-6) / (contradiction + 1e-6)),
                "behind_best": neutral - least_neutral,
                "overlap": overlaps[index][0],
                "share": overlaps[index][1],
                "share_behind_best": best_share - overlaps[index][1],
                "unasked_share": shared([word for word in words if word.stem not in cues.weights])[1],
                "on_topic": on_topic,
                "negated_nearby": negations(told[max(0, first - 6) : first]),
                "scenario_negations": negations(told),
                "unit_negations": negations(words),
                "scenario_words": len(told),
                "unit_words": len(words),
                "bullets": len(cues.bullets) * (cues.rule.units[index].kind == "bullet"),
            }
        )
    return rows
