"""The models that turn features into probabilities, and their stored coefficients."""

import functools
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from labeling.semantic_models import COEFFICIENTS_FILE, is_student

Features = dict[str, np.ndarray]
"""By name, a value for each unit of a rule text."""
Coefficients = Mapping[str, Mapping[str, float]]
"""For each model, by name, the coefficient of each of its features."""


@functools.cache
def fitted_coefficients() -> Coefficients:
    """Return the coefficients that `tuning/fit_semantic.py` wrote."""
    return json.loads(COEFFICIENTS_FILE.read_bytes())


def coefficients_for(entailment_model: str) -> Coefficients:
    """Return those that suit a model. A student's folder has its own, for itself and its sentence encoder."""
    if not is_student(entailment_model):
        return fitted_coefficients()
    return {**fitted_coefficients(), **json.loads(Path(entailment_model, COEFFICIENTS_FILE.name).read_bytes())}


def scores(features: Mapping[str, np.ndarray | float], coefficients: Mapping[str, float]) -> np.ndarray:
    """Return the weighted sum of the features that have a coefficient."""
    return np.asarray(sum(coefficient * features[name] for name, coefficient in coefficients.items()))


def unit_probabilities(unit_scores: np.ndarray) -> np.ndarray:
    """Return each unit's probability, by a softmax in which "no unit" scores 0 and gets what is left."""
    highest = max(0.0, unit_scores.max())
    odds = np.exp(unit_scores - highest)
    return odds / (odds.sum() + np.exp(-highest))
