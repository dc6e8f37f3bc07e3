"""From an entailment model's scores, and other features, to the probability that a statement answers Yes or No."""

import functools
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.special import softmax

Features = Mapping[str, float]
Coefficients = Mapping[str, Sequence[float]]
"""For each feature, its coefficient for Yes and for No."""


def coefficients_file(statements: str) -> Path:
    """Return where `tuning/fit_evidence.py` writes the coefficients for `replies`, or for `scenarios`."""
    return Path(__file__).with_name(f"{statements}.json")


@functools.cache
def fitted(statements: str) -> Coefficients:
    """Return what `coefficients_file` holds."""
    return json.loads(coefficients_file(statements).read_bytes())


def against_neutral(probabilities: np.ndarray) -> np.ndarray:
    """Return the scaled log-odds of entailment and of contradiction, from rows of the three states' probabilities."""
    logs = np.log(probabilities.astype(float) + 1e-4)
    return (logs[..., :2] - logs[..., 2:]) / 4


def entailment_features(yes: np.ndarray, no: np.ndarray) -> dict[str, float]:
    """Return the features for a statement's odds `against_neutral`, with the answer Yes as the hypothesis, and No."""
    return {"entails_yes": yes[0], "contradicts_yes": yes[1], "entails_no": no[0], "contradicts_no": no[1]}


def answer_probabilities(features: Sequence[Features], coefficients: Coefficients) -> np.ndarray:
    """Return, for each row of features, the probability that the statement answers Yes, No or nothing."""
    rows = np.array([[row[name] for name in coefficients] for row in features]).reshape(-1, len(coefficients))
    return softmax(np.column_stack([rows @ np.array(list(coefficients.values())), np.zeros(len(rows))]), axis=1)
