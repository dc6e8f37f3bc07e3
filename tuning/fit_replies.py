"""Fit how an entailment model's scores become Yes, No or unread: python tuning/fit_replies.py [MODEL]

It learns from those of the model-written `replies.jsonl` beside it that plain words and numbers leave open. It prints
their cross-validated figures, and the coefficients for `labeling/evidence/replies/meaning.py`.
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from clausewise.networks.text_models import EntailmentModel
from labeling.evidence.replies.meaning import SURE, answer_features, answer_probabilities
from labeling.evidence.replies.model_choice import DEFAULT_MODEL
from labeling.evidence.replies.reading import read_without_model
from labeling.records import Reading

ANSWERS = ["yes", "no", "unknown"]
FOLDS = 5
PENALTY = 0.2


def fit(features: np.ndarray, answers: np.ndarray) -> np.ndarray:
    def loss(weights: np.ndarray) -> float:
        likelihoods = answer_probabilities(features, weights.reshape(2, -1))[np.arange(len(answers)), answers]
        return PENALTY * weights @ weights - np.log(likelihoods).sum()

    return minimize(loss, np.zeros(2 * features.shape[1])).x.reshape(2, -1)


def main() -> None:
    rows = [json.loads(line) for line in Path(__file__).with_name("replies.jsonl").read_text("utf-8").splitlines()]
    left = [r for r in rows if read_without_model(r["question"], r["reply"]).reading == Reading.NOT_UNDERSTOOD]
    model = EntailmentModel(sys.argv[1] if sys.argv[1:] else DEFAULT_MODEL)
    features = answer_features([(row["question"], row["reply"]) for row in left], model)
    gold = np.array([ANSWERS.index(row["answer"]) for row in left])
    folds = np.arange(len(left)) * FOLDS // len(left)
    held_out = np.concatenate(
        [answer_probabilities(features[folds == k], fit(features[folds != k], gold[folds != k])) for k in range(FOLDS)]
    )
    read = np.where(held_out[:, :2].max(axis=1) > SURE, held_out.argmax(axis=1), 2)
    print(f"Of {len(left)} replies, held out: {(read == gold).sum()} right, {(read + gold == 1).sum()} flipped")
    print(fit(features, gold).round(2).tolist())


if __name__ == "__main__":
    main()
