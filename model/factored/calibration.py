"""Calibrates the scenario model's scores with plain word overlap, which that model often overlooks."""

import math
from collections.abc import Mapping, Sequence

from labeling.polarity import negations
from labeling.quantities import text_implies
from labeling.words import Word, words_of
from model.factored.boosting import Classifier
from model.factored.cues import Cues

UnitScores = Mapping[int, Sequence[float]]
"""By unit, the probabilities of entailment, contradiction and neutral."""


def calibrate(calibrator: Classifier, cues: Cues, scenario: str, raw_scores: UnitScores) -> UnitScores:
    """Return the scenario model's `raw_scores` as the calibrator corrects them; as they are, if it is untrained."""
    if not calibrator.trees:
        return raw_scores
    return dict(
        zip(raw_scores, calibrator.probabilities(calibration_features(cues, scenario, raw_scores)), strict=True)
    )


def calibration_features(cues: Cues, scenario: str, raw_scores: UnitScores) -> list[dict[str, float]]:
    """Return the calibrator's features for each unit in `raw_scores`, in order."""
    scenario_words = words_of(scenario)
    stem_positions = {word.stem: place for place, word in enumerate(scenario_words) if word.is_content}

    def shared(words: Sequence[Word]) -> tuple[float, float]:
        """The weight of the words that the scenario has too, and their share."""
        weights = {word.stem: cues.rarity.weight(word) for word in words if word.is_content}
        weight = sum(value for stem, value in weights.items() if stem in stem_positions)
        return weight, weight / (sum(weights.values()) or 1)

    overlaps = [shared(words) for words in cues.unit_words]
    on_topic, best_share = shared(cues.rule.words)[0], max(share for _, share in overlaps)
    least_neutral = min((scores[2] for scores in raw_scores.values()), default=1.0)
    rows = []
    for index, (entailment, contradiction, neutral) in raw_scores.items():
        words = cues.unit_words[index]
        first_shared = min(
            (stem_positions[word.stem] for word in words if word.is_content and word.stem in stem_positions), default=0
        )
        rows.append(
            {
                "entailment": entailment,
                "contradiction": contradiction,
                "neutral": neutral,
                "leaning": math.log((entailment + 1e-6) / (contradiction + 1e-6)),
                "numbers": _by_numbers(scenario, cues.rule.text[slice(*cues.rule.units[index][:2])]),
                "behind_best": neutral - least_neutral,
                "overlap": overlaps[index][0],
                "share": overlaps[index][1],
                "share_behind_best": best_share - overlaps[index][1],
                "unasked_share": shared([word for word in words if word.stem not in cues.question_weights])[1],
                "on_topic": on_topic,
                "negated_nearby": negations(scenario_words[max(0, first_shared - 6) : first_shared]),
                "scenario_negations": negations(scenario_words),
                "unit_negations": negations(words),
                "scenario_words": len(scenario_words),
                "unit_words": len(words),
                "bullets": len(cues.bullets) * (cues.rule.units[index].kind == "bullet"),
            }
        )
    return rows


def _by_numbers(scenario: str, unit: str) -> float:
    """1 if the scenario's ages, amounts or dates meet the unit's limits, -1 if they break them, and otherwise 0."""
    return {True: 1.0, False: -1.0, None: 0.0}[text_implies(scenario, unit)]
