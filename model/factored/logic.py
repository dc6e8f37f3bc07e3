"""Predicts a rule's logic: which units are conditions, how they combine, and what meeting them means."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from labeling.trees import TreeLogic
from model.factored.boosting import PRIOR, Classifier, Features
from model.factored.combiner_settings import CombinerSettings
from model.factored.cues import Cues
from model.factored.priors import any_prior, yes_prior

COMBINATIONS = ("single", "all", "any", "mixed")
_SHAPES = {"single": 0, "all": 1, "any": 1, "mixed": 2}


class LogicBelief(NamedTuple):
    conditions: list[float]
    """For each unit, the probability that it is a condition."""
    combinations: list[float]
    """The probability of each of `COMBINATIONS`."""
    yes: float
    """The probability that meeting the conditions means Yes."""


@dataclass
class LogicModel:
    condition: Classifier
    shape: Classifier
    """One condition, several that combine alike, or a mix."""
    either: Classifier
    outcome: Classifier

    @classmethod
    def fit(cls, trees: Sequence[tuple[Cues, TreeLogic]], settings: CombinerSettings, seed: int) -> Self:
        fit = functools.partial(Classifier.fit, settings=settings, seed=seed)
        asked = [(cues, logic) for cues, logic in trees if logic.conditions]
        units = [row for cues, _ in asked for row in cues.of_units]
        is_condition = [int(i in logic.conditions) for cues, logic in asked for i in range(len(cues.rule.units))]
        known = [(cues, logic) for cues, logic in trees if logic.combination]
        uniform = [(cues, logic) for cues, logic in known if logic.combination in ("all", "any")]
        rounds, few = settings.logic_rounds, settings.logic_rounds // 8 + 1
        return cls(
            fit(units, is_condition, 2, rounds),
            fit([cues.of_rule for cues, _ in known], [_SHAPES[str(x.combination)] for _, x in known], 3, rounds // 2),
            fit([_for_any(cues) for cues, _ in uniform], [int(x.combination == "any") for _, x in uniform], 2, few),
            fit([_for_yes(cues) for cues, _ in known], [int(x.outcome == "yes") for _, x in known], 2, 2 * few),
        )

    def believe(self, cues: Cues) -> LogicBelief:
        ((single, uniform, mixed),) = self.shape.probabilities([cues.of_rule])
        ((every, either),) = self.either.probabilities([_for_any(cues)])
        ((_, yes),) = self.outcome.probabilities([_for_yes(cues)])
        conditions = [probability for _, probability in self.condition.probabilities(cues.of_units)]
        return LogicBelief(conditions, [single, uniform * every, uniform * either, mixed], yes)


def _for_any(cues: Cues) -> Features:
    return {**cues.of_rule, PRIOR: any_prior(cues)}


def _for_yes(cues: Cues) -> Features:
    return {**cues.of_rule, PRIOR: yes_prior(cues)}
