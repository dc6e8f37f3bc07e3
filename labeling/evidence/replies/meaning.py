"""Reads a reply with an entailment model: whether it makes the question's statement true or false."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from clausewise.networks.text_models import EntailmentModel
from segmenter.english.questions import yes_and_no

SURE = 0.7
_DENIES_BOTH = 0.95
_COEFFICIENTS = np.array([[2.32, -0.89, 0.02, 1.08, 1.52], [0.12, 1.22, 1.27, -1.42, 0.08]])
"""For Yes and for No, of each column of `answer_features`. `tuning/fit_replies.py` prints them."""


def entailed_answers(pairs: Sequence[tuple[str, str]], model: str, device: str) -> list[bool | None]:
    """Return, for each (question, reply), True or False where the `model` is sure, and otherwise None."""
    rows = answer_probabilities(answer_features(pairs, EntailmentModel.shared(model, device)))
    return [True if yes > SURE else False if no > SURE else None for yes, no, _ in rows]


def answer_features(pairs: Sequence[tuple[str, str]], model: EntailmentModel) -> np.ndarray:
    """Return a row for each (question, reply): how far it entails and contradicts Yes, the same for No, and a 1.

    A model that is sure that a reply contradicts both answers has not understood it, and its row is all zeros.
    """
    hypotheses = [(reply, statement) for question, reply in pairs for statement in yes_and_no(question)]
    probabilities = model.probabilities(hypotheses).astype(float)
    is_understood = probabilities[:, 1].reshape(len(pairs), 2).min(axis=1, keepdims=True) < _DENIES_BOTH
    logs = np.log(probabilities + 1e-4)
    against_neutral = (logs[:, :2] - logs[:, 2:]).reshape(len(pairs), 4) / 4
    return np.column_stack([against_neutral, np.ones(len(pairs))]) * is_understood


def answer_probabilities(features: np.ndarray, coefficients: np.ndarray = _COEFFICIENTS) -> np.ndarray:
    """Return, for each row of `answer_features`, the probability of Yes, of No and of neither."""
    return softmax(np.column_stack([features @ coefficients.T, np.zeros(len(features))]), axis=1)
