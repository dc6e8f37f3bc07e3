"""Gradient-boosted trees over named features, stored as text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import lightgbm
import numpy as np
from scipy.special import softmax

from model.readers.factored.combiner_settings import CombinerSettings

Features = Mapping[str, float]
PRIOR = "prior"
"""A feature of this name holds log-odds for class 1 that the trees start from, and then correct."""


@dataclass
class Classifier:
    """LightGBM trees that tell `classes` classes apart by the features in `names`."""

    classes: int
    names: list[str]
    trees: str
    """LightGBM's text form; empty when there was nothing to learn from, and then the prior stands."""

    @classmethod
    def fit(
        cls,
        rows: Sequence[Features],
        labels: Sequence[int],
        classes: int,
        rounds: int,
        settings: CombinerSettings,
        seed: int,
        weights: Sequence[float] | None = None,
    ) -> Self:
        """Return a classifier boosted for `rounds` on rows of features, each with a class index in `labels`."""
        if len(rows) < 4:
            return cls(classes, [], "")
        parameters = {
            "objective": "multiclass",
            "num_class": classes,
            "num_leaves": settings.leaves,
            "learning_rate": settings.learning_rate,
            "min_data_in_leaf": min(40, 1 + len(rows) // 60),
            "extra_trees": True,
            "feature_fraction": 0.4,
            "lambda_l2": 5.0,
            "seed": seed % 2**31,
            "deterministic": True,
            "num_threads": 1,
            "verbosity": -1,
        }
        names = sorted(rows[0])
        matrix, start = _matrix(rows, names), _priors(rows, classes)
        data = lightgbm.Dataset(matrix, np.array(labels), weight=weights, init_score=start, params=parameters)
        return cls(classes, names, lightgbm.train(parameters, data, rounds).model_to_string())

    @classmethod
    def from_stored(cls, fields: Mapping[str, Any]) -> Self:
        """Return the classifier with these fields. Raise `ValueError` if its trees cannot be read."""
        classifier = cls(**fields)
        try:
            features = classifier._booster.num_feature() if classifier.trees else 0
        except lightgbm.basic.LightGBMError as error:
            raise ValueError(str(error)) from error
        if features != len(classifier.names):
            raise ValueError(f"the trees read {features} features, and {len(classifier.names)} are named")
        return classifier

    @cached_property
    def _booster(self) -> Any:
        return lightgbm.Booster(model_str=self.trees)

    def probabilities(self, rows: Sequence[Features]) -> list[list[float]]:
        """Return, for each row of features, the probability of each class."""
        scores = _priors(rows, self.classes)
        if self.trees and rows:
            scores += self._booster.predict(_matrix(rows, self.names), raw_score=True, num_threads=1)
        return list(softmax(scores, axis=1).tolist())


def _priors(rows: Sequence[Features], classes: int) -> np.ndarray:
    scores = np.zeros((len(rows), classes))
    scores[:, 1] = [row.get(PRIOR, 0.0) for row in rows]
    return scores


def _matrix(rows: Sequence[Features], names: Sequence[str]) -> np.ndarray:
    return np.array([[row[name] for name in names] for row in rows], dtype=np.float32)
