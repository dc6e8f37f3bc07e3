"""What the question's words and numbers say about each unit."""

import re

import numpy as np

from labeling.alignment.functions.built_in import BUILT_IN
from labeling.alignment.functions.case import Case
from labeling.alignment.functions.numbers import units_with_values
from labeling.alignment.ranking.choice import Features
from labeling.alignment.records import Alignment, main_unit
from labeling.quantities import find_quantities
from labeling.rule import Rule
from segmenter.english.abbreviations import abbreviates

_STATES_CONDITIONS = re.compile(
    r"\b(?:if|unless|when|where|provided|long as)\b|^\s*[*-] ", re.IGNORECASE | re.MULTILINE
)
_WEIGHTS = {function.__name__: weight for function, weight in BUILT_IN.items()}


def word_features(case: Case, voted: Alignment) -> Features:
    """Return the features that need no model. `voted` is the combined labeller's alignment of the question."""
    rule, count = case.rule, len(case.rule.units)
    asked = sorted(case.content)
    weights = np.array([case.weights[stem] for stem in asked]) / (sum(case.weights[stem] for stem in asked) or 1)
    unit_stems = [{word.stem for word in words if word.is_content} for words in rule.unit_words]
    has_stem = np.array([[stem in stems for stem in asked] for stems in unit_stems], float).reshape(count, len(asked))
    recall, recall_in_rule = has_stem @ weights, has_stem.max(axis=0) @ weights
    precision = has_stem.sum(axis=1) / np.array([len(stems) or 1 for stems in unit_stems])
    is_voted, support = np.zeros(count), np.zeros(count)
    for vote in voted.votes:
        if vote.span and vote.function in _WEIGHTS and (index := main_unit(rule, vote.span)) is not None:
            support[index] += _WEIGHTS[vote.function] / 4
    fit = 0.0
    if voted.span and voted.unit_index is not None:
        is_voted[voted.unit_index] = 1
        fit = min(1.0, case.overlap(rule.words_in(voted.span), precision=0.3))
    return {
        **_value_features(case),
        **_name_features(case, precision),
        "recall": recall,
        "precision": precision,
        "overlap": np.array([case.overlap(words) for words in rule.unit_words]),
        "shares_a_word": (recall > 0).astype(float),
        "recall_of_own_words": (has_stem / np.maximum(1, has_stem.sum(axis=0))) @ weights,
        "recall_in_rule": np.full(count, recall_in_rule),
        "support": np.minimum(1, support),
        "voted": is_voted,
        "voted_confidence": is_voted * (voted.confidence or 0),
        "voted_fit": is_voted * fit**2,
        "voted_recall_in_rule": is_voted * recall_in_rule**3,
        "voted_with_all_words": 2 * is_voted * (recall > 0.99),
        "voted_title": 2 * is_voted * recall * np.array([unit.kind == "title" for unit in rule.units]),
        "voted_in_plain_text": 2 * is_voted * (not _STATES_CONDITIONS.search(rule.text)),
        "voted_words": is_voted * np.log1p(has_stem.sum(axis=1)) * recall_in_rule,
    }


def _value_features(case: Case) -> Features:
    rule = case.rule
    asked = {quantity.dimension for quantity in find_quantities(case.question)}
    stated = [{quantity.dimension for quantity in find_quantities(rule.text[slice(*unit[:2])])} for unit in rule.units]
    has_value = np.isin(np.arange(len(stated)), units_with_values(case))
    return {
        "same_value": has_value.astype(float),
        "other_value": np.array([bool(asked & dimensions) for dimensions in stated]) * (1.0 - has_value),
        "value_elsewhere": has_value.any() * (1.0 - has_value),
        "value_nowhere": np.full(len(stated), float(bool(asked) and not has_value.any())),
    }


def lead_in_units(rule: Rule, unit_index: int) -> list[int]:
    """Return the indices of the units that introduce the lists that a unit is in."""
    return [index for span in rule.lead_ins(unit_index) for index in rule.units_in(span)]


def _name_features(case: Case, precision: np.ndarray) -> Features:
    """A question that names a list item often repeats much of its lead-in too, and it is still about the item."""
    rule = case.rule
    written = [rule.text[unit.start : unit.end] for unit in rule.units]
    is_abbreviated = np.array([abbreviates(case.question, w) or abbreviates(w, case.question) for w in written])
    is_named = (is_abbreviated | (precision > 0.99)) & np.array([unit.kind == "bullet" for unit in rule.units])
    leads_in = {i for item in np.flatnonzero(is_named) for i in lead_in_units(rule, int(item))}
    return {
        "abbreviated": 2.0 * is_abbreviated,
        "named_item": 2.0 * is_named,
        "leads_in_named_item": 2.0 * np.isin(np.arange(len(written)), list(leads_in)),
    }
