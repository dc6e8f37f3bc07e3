"""Once a unit is chosen: which of its words the question asks about, and whether it asks the opposite."""

import numpy as np

from labeling.alignment.polarity import is_negated
from labeling.alignment.ranking.meaning_features import ReadPairs, entailment_pairs
from labeling.alignment.ranking.ranker import Ranking
from labeling.alignment.records import main_unit
from labeling.alignment.relations.steps import Steps
from segmenter.units import Span

_LEAST_RECALL_FOR_VOTED_SPAN = 0.7


def span_in(ranking: Ranking, unit_index: int) -> Span:
    """Return the words that the functions voted for, if the question copies the text, and else all the unit's.

    The votes on a paraphrase cover only the odd word that it shares, and not the condition. A user's function that
    voted for this unit knows better than either.
    """
    voted, rule = ranking.voted, ranking.case.rule
    for vote in ranking.user_votes:
        if vote.is_trusted and main_unit(rule, vote.span) == unit_index:
            return vote.span
    is_copied = ranking.features["recall_in_rule"][unit_index] >= _LEAST_RECALL_FOR_VOTED_SPAN
    if voted.span and voted.unit_index == unit_index and is_copied:
        return voted.span
    return ranking.texts[unit_index].span


def is_negated_by_frame(ranking: Ranking, unit_index: int) -> bool:
    """Return whether the unit, as written, says the opposite of its statement, through "unless" or "you must not:"."""
    rule, span = ranking.case.rule, ranking.texts[unit_index].span
    return is_negated(rule, rule.text[slice(*span)], span, unit_index)


def needs_entailment(ranking: Ranking, unit_index: int) -> bool:
    """Return whether the question has a word of its own, which might be an opposite: "refused" for "accepted"."""
    return bool(ranking.features["recall_in_rule"][unit_index] < 0.999)


def polarity_features(ranking: Ranking, unit_index: int, steps: Steps, read: ReadPairs) -> dict[str, float]:
    """Return the evidence that Yes makes the unit's statement false. Each value is positive where it says so."""
    by_words = 1.0 if steps.denies else -1.0
    probabilities = read(entailment_pairs(steps.question, ranking.texts[unit_index])).astype(float) + 1e-3
    entails, contradicts, _ = probabilities.T
    return {
        "bias": 1.0,
        "negations": by_words,
        "negations_in_shared_words": by_words * ranking.features["recall_in_rule"][unit_index] ** 2,
        "opposite_limits": by_words * (steps.question != ranking.case.question),
        "yes_contradicts_unit": np.log(contradicts[0] / entails[0]) / 4,
        "unit_contradicts_yes": np.log(contradicts[1] / entails[1]) / 4,
        "both_contradict": contradicts.min(),
        "either_entails": -entails.max(),
    }
