"""What an entailment model says of how a reworded question compares with its unit."""

import re
from collections.abc import Mapping

import numpy as np

from labeling.alignment.functions.case import Case
from labeling.alignment.ranking.choice import Coefficients, scores, unit_probabilities
from labeling.alignment.ranking.meaning_features import ReadPairs
from labeling.alignment.relations.detail import details
from labeling.alignment.relations.links import SAME
from labeling.alignment.relations.parts import stems
from labeling.alignment.relations.steps import Steps
from labeling.alignment.relations.substitution import (
    names_another_person,
    names_another_thing,
    shares_only_a_quantity,
)
from labeling.alignment.statements import unit_text
from segmenter.english.lexicon import AUXILIARIES, DO, LESS, MORE, POSSESSIVES, SUBJECTS
from segmenter.english.person import in_first_person
from segmenter.english.questions import question_statement, yes_and_no
from segmenter.english.words import words_of

DIFFERENCES = ("stronger", "weaker", "unrelated")
"""The ways in which a question may fail to be the same as its unit."""

_NEGATION = re.compile(
    rf" (?:{DO} ?n[o'’]t|not|never|no longer|no)\b(?! {MORE | LESS} than)|(?<!ca)(?<!wo)n['’]t\b| yet(?=[.?])"
)
_LEAST_PROBABILITY = 1e-3
_MOST_DOUBT = 0.4
"""Under a half, since a wrong label costs more than none."""


def is_left_to_meaning(case: Case, steps: Steps) -> bool:
    """Whether the question has a word that the rule text lacks, and its words show no part left out."""
    differences = (steps.from_whole, steps.stated_detail, steps.to_whole)
    has_own_word = not stems(Case(case.rule, steps.question, case.rarity).words) <= set(case.rule.stems)
    return has_own_word and all(link == SAME for link in differences)


def affirmed_pairs(question: str, statement: str) -> list[tuple[str, str]]:
    """Return the pairs from Yes to the statement and back, without negations, which hide which is the narrower."""
    answer, statement = (_NEGATION.sub("", text) for text in (question_statement(question), statement))
    return [(answer, statement), (statement, answer)]


def relation_features(case: Case, unit_index: int, steps: Steps, read: ReadPairs) -> dict[str, float]:
    """Return the evidence for each of the `DIFFERENCES`."""
    statement = unit_text(case.rule, unit_index).statement
    pairs = affirmed_pairs(steps.question, statement)
    entails, contradicts, neutral = (read(pairs).astype(float) + _LEAST_PROBABILITY).T
    # The model finds a contradiction in "a car" and "a home" as in "refused" and "granted". Only with opposites does
    # denying the one give the other.
    is_opposed = contradicts.max() > 0.5
    no = yes_and_no(_NEGATION.sub("", steps.question))[1]
    no_entails = float(read([(no, in_first_person(pairs[0][1]))])[0, 0]) if is_opposed else 0.0
    stated_words = words_of(statement)
    asked, stated = stems(details(words_of(steps.question))), stems(details(stated_words))
    is_clause = any(word.form in SUBJECTS | POSSESSIVES | AUXILIARIES for word in stated_words)
    recall, precision = len(asked & stated) / (len(stated) or 1), len(asked & stated) / (len(asked) or 1)
    only_yes, only_unit = entails * (1 - entails[::-1])
    has_only_a_quantity = shares_only_a_quantity(case, unit_index)
    is_short = len(stated) <= 4 and is_clause
    return {
        "bias": 1.0,
        "yes_entails_unit": np.log(entails[0] / neutral[0]) / 4,
        "unit_entails_yes": np.log(entails[1] / neutral[1]) / 4,
        "yes_contradicts_unit": np.log(contradicts[0] / neutral[0]) / 4,
        "unit_contradicts_yes": np.log(contradicts[1] / neutral[1]) / 4,
        "either_entails": entails.max(),
        "only_yes_entails": only_yes,
        "only_unit_entails": only_unit,
        "only_yes_entails_short": only_yes * is_short,
        "only_unit_entails_short": only_unit * is_short,
        "opposites": no_entails,
        "rivals": is_opposed * (1 - no_entails),
        "recall": recall,
        "precision": precision,
        "swaps_a_word": float(bool(asked & stated and asked - stated and stated - asked)),
        "asked_length": np.log1p(len(asked)),
        "stated_length": np.log1p(len(stated)),
        "clause": float(is_clause),
        "another_thing": float(names_another_thing(case)),
        "another_person": float(names_another_person(case, unit_index)),
        "adds_words": float(steps.asked_detail != SAME),
        "only_a_quantity": float(has_only_a_quantity),
        "only_a_quantity_entailed": has_only_a_quantity * entails.min(),
    }


def difference_in(features: Mapping[str, float], coefficients: Coefficients) -> str | None:
    """Return the likeliest of the `DIFFERENCES`, or None if the question is likely enough to be the same."""
    probabilities = unit_probabilities(np.array([scores(features, coefficients[name]) for name in DIFFERENCES]))
    return DIFFERENCES[int(probabilities.argmax())] if probabilities.sum() > _MOST_DOUBT else None
