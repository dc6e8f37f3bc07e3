"""Once a unit is chosen: which of its words the question asks about, and how it compares with them."""

import numpy as np

from labeling.alignment.polarity import is_negated
from labeling.alignment.ranking.choice import Coefficients, scores
from labeling.alignment.ranking.meaning_features import ReadPairs, entailment_pairs
from labeling.alignment.ranking.ranker import Ranking
from labeling.alignment.ranking.relation_features import (
    affirmed_pairs,
    difference_in,
    is_left_to_meaning,
    relation_features,
)
from labeling.alignment.records import main_unit
from labeling.alignment.relations.detail import details
from labeling.alignment.relations.links import NOTHING, SAME, STRONGER, WEAKER
from labeling.alignment.relations.parts import stems
from labeling.alignment.relations.steps import Steps, steps_between
from segmenter.units import Span

_LEAST_RECALL_FOR_VOTED_SPAN = 0.7
_LONG_UNIT = 2
"""A unit with more than this many times the question's words says more than the condition."""
_SURE_VOTE = 0.75
_LEAST_PROBABILITY_OF_A_COPY = 0.1


def is_copied(ranking: Ranking) -> bool:
    """Return whether the question repeats the unit that the functions voted for, but for a limit or a word or two.

    Such a question is about those words, even if they do not look like a condition or the text has them twice.
    """
    case, voted = ranking.case, ranking.voted
    if voted.unit_index is None or (voted.confidence or 0) < 0.5:
        return False
    asked = stems([word for word in details(case.words) if not case.is_in_quantity(word)])
    is_likely = ranking.probabilities[voted.unit_index] >= _LEAST_PROBABILITY_OF_A_COPY
    is_close = is_likely and (voted.confidence or 0) >= _SURE_VOTE
    return bool(is_close) or asked <= stems(case.rule.unit_words[voted.unit_index])


def span_in(ranking: Ranking, unit_index: int) -> Span:
    """Return the words that the functions voted for, if the question copies the text, and else all the unit's.

    The votes on a paraphrase cover only the odd word that it shares, and not the condition. A user's function that
    voted for this unit knows better than either.
    """
    voted, rule = ranking.voted, ranking.case.rule
    for vote in ranking.user_votes:
        if vote.is_trusted and main_unit(rule, vote.span) == unit_index:
            return vote.span
    has_the_words = ranking.features["recall_in_rule"][unit_index] >= _LEAST_RECALL_FOR_VOTED_SPAN
    is_long = len(ranking.texts[unit_index].words.split()) > _LONG_UNIT * len(ranking.case.question.split())
    if voted.span and voted.unit_index == unit_index and (has_the_words or is_long):
        return voted.span
    return ranking.texts[unit_index].span


def is_negated_by_frame(ranking: Ranking, unit_index: int) -> bool:
    """Return whether the unit, as written, says the opposite of its statement, through "unless" or "you must not:"."""
    rule, span = ranking.case.rule, ranking.texts[unit_index].span
    return is_negated(rule, rule.text[slice(*span)], span, unit_index)


def needs_entailment(ranking: Ranking, unit_index: int) -> bool:
    """Return whether the question has a word of its own, which might be an opposite: "refused" for "accepted"."""
    return bool(ranking.features["recall_in_rule"][unit_index] < 0.999)


def pairs_to_read(ranking: Ranking, unit_index: int) -> list[tuple[str, str]]:
    """Return the pairs that `steps_by_meaning` is sure to read, so that many questions' can be read together."""
    if not needs_entailment(ranking, unit_index):
        return []
    steps, text = steps_between(ranking.case, span_in(ranking, unit_index), unit_index), ranking.texts[unit_index]
    affirmed = affirmed_pairs(steps.question, text.statement) if is_left_to_meaning(ranking.case, steps) else []
    return entailment_pairs(steps.question, text) + affirmed


def steps_by_meaning(
    ranking: Ranking, unit_index: int, steps: Steps, read: ReadPairs, coefficients: Coefficients
) -> Steps:
    """Return the `steps` that the words gave, with what the entailment model finds in a reworded question."""
    if not needs_entailment(ranking, unit_index):
        return steps
    denies = bool(scores(polarity_features(ranking, unit_index, steps, read), coefficients["polarity"]) > 0)
    if is_left_to_meaning(ranking.case, steps):
        difference = difference_in(relation_features(ranking.case, unit_index, steps, read), coefficients)
        steps = steps._replace(
            asked_detail=STRONGER if difference == "stronger" else NOTHING if difference == "unrelated" else SAME,
            stated_detail=WEAKER if difference == "weaker" else SAME,
        )
    return steps._replace(denies=denies)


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
