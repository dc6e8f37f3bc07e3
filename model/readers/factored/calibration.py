"""Calibrates the scenario model's scores with plain word overlap, which that model often overlooks."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from labeling.evidence.arithmetic.calculation import calculate
from labeling.evidence.facts import facts_in
from labeling.evidence.finding import Finding
from labeling.evidence.numbers import by_numbers
from model.readers.factored.boosting import Classifier
from model.readers.factored.cues import Cues
from segmenter.english.negations import negations
from segmenter.english.words import Word, words_of

Findings = Mapping[int, Finding]
"""By unit, what the scenario says of it."""


def calibrate(calibrator: Classifier, cues: Cues, scenario: str, raw: Findings) -> Findings:
    """Return the scenario model's `raw` findings as the calibrator corrects them, with the closest fact's words."""
    if not raw:
        return raw
    facts = _facts(scenario)
    closest = _likeness(cues, list(map(words_of, facts))).argmax(axis=0)
    if calibrator.trees:
        rows = calibrator.probabilities(calibration_features(cues, scenario, raw))
        raw = {index: Finding(true, false) for index, (true, false, _) in zip(raw, rows, strict=True)}
    return {index: finding._replace(words=facts[closest[index]]) for index, finding in raw.items()}


def calibration_features(cues: Cues, scenario: str, raw: Findings) -> list[dict[str, float]]:
    """Return the calibrator's features for each unit in `raw`, in order."""
    if not raw:
        return []
    scenario_words = words_of(scenario)
    stem_positions = {word.stem: place for place, word in enumerate(scenario_words) if word.is_content}

    def shared(words: Sequence[Word]) -> tuple[float, float]:
        """The weight of the words that the scenario has too, and their share."""
        weights = {word.stem: cues.rarity.weight(word) for word in words if word.is_content}
        weight = sum(value for stem, value in weights.items() if stem in stem_positions)
        return weight, weight / (sum(weights.values()) or 1)

    overlaps = [shared(words) for words in cues.unit_words]
    on_topic, best_share = shared(cues.rule.words)[0], max(share for _, share in overlaps)
    least_neutral = min(finding.open for finding in raw.values())
    facts = [words_of(fact) for fact in _facts(scenario)]
    likeness = _likeness(cues, facts)
    rows = []
    for index, finding in raw.items():
        entailment, contradiction, neutral = finding.true, finding.false, finding.open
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
                "settled": math.log((1 - neutral + 1e-6) / (neutral + 1e-6)),
                "all_settled": sum(1 - other.open for other in raw.values()),
                "units_read": len(raw),
                "units_unread": len(cues.unit_words) - len(raw),
                **_of_closest_fact(facts, words, likeness, index),
            }
        )
    return rows


def _facts(scenario: str) -> list[str]:
    return facts_in(scenario) or [scenario]


def _likeness(cues: Cues, facts: Sequence[Sequence[Word]]) -> np.ndarray:
    """For each fact and unit, the weight of the words that they share, against the sizes of both."""
    told = [{word.stem for word in fact if word.is_content} for fact in facts]
    stated = [{word.stem: cues.rarity.weight(word) for word in words if word.is_content} for words in cues.unit_words]

    def between(stems: set[str], weights: dict[str, float]) -> float:
        shared = sum(weight for stem, weight in weights.items() if stem in stems)
        return shared / math.sqrt((sum(weights.values()) or 1) * (len(stems) or 1))

    return np.array([[between(stems, weights) for weights in stated] for stems in told])


def _of_closest_fact(
    facts: Sequence[Sequence[Word]], words: Sequence[Word], likeness: np.ndarray, index: int
) -> dict[str, float]:
    """A scenario tells several facts. Only the one about this unit should lend it a "not"."""
    closest = int(likeness[:, index].argmax())
    by_unit, told_negations = likeness[closest], negations(facts[closest], words)
    return {
        "facts": len(facts),
        "fact_likeness": by_unit[index],
        "fact_behind_best": by_unit.max() - by_unit[index],
        "fact_above_mean": by_unit[index] - by_unit.mean(),
        "mean_likeness": likeness[:, index].mean(),
        "best_likeness": likeness.max(),
        "fact_negations": told_negations,
        "odd_negations": (told_negations + negations(words, facts[closest])) % 2,
    }


def _by_numbers(scenario: str, unit: str) -> float:
    """1 if the person's own ages, amounts or dates meet the unit's limits, -1 if they break them, and otherwise 0."""
    finding = by_numbers(calculate("", scenario, quote=unit.lstrip("*-• ")), {})
    return {True: 1.0, False: -1.0, None: 0.0}[finding.holds]
