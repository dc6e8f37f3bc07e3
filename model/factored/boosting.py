"""Gradient-boosted trees over named features, stored as text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import lightgbm
import numpy as np

from model.factored.combiner_settings import CombinerSettings

Features = Mapping[str, float]


@dataclass
class Classifier:
    classes: int
    names: list[str]
    trees: str
    """LightGBM's text form; empty when there was nothing to learn from, and then all classes are equally likely."""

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
        if len(rows) < 4:
            return cls(classes, [], "")
        parameters = {
            "objective": "multiclass",
            "num_class": classes,
            "num_leaves": settings.leaves,
            "learning_rate": settings.learning_rate,
            "min_data_in_leaf": min(40, 1 + len(rows) // 60),
            "feature_fraction": 0.4,
            "lambda_l2": 5.0,
            "seed": seed % 2**31,
            "deterministic": True,
            "num_threads": 1,
            "verbosity": -1,
        }
        names = sorted(rows[0])
        data = lightgbm.Dataset(_matrix(rows, names), np.array(labels), weight=weights, params=parameters)
        return cls(classes, names, lightgbm.train(parameters, data, rounds).model_to_string())

    @cached_property
    def _booster(self) -> Any:
        return lightgbm.Booster(model_str=self.trees)

    def probabilities(self, rows: Sequence[Features]) -> list[list[float]]:
        if not self.trees or not rows:
            return [[1 / self.classes] * self.classes for _ in rows]
        return list(self._booster.predict(_matrix(rows, self.names), num_threads=1).tolist())


def _matrix(rows: Sequence[Features], names: Sequence[str]) -> np.ndarray:
    return np.array([[row[name] for name in names] for row in rows], dtype=np.float32)
