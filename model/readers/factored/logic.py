"""Predicts a rule's logic: which units are conditions, how they combine, and what meeting them means."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from labeling.rulebook.logic import Logic
from model.readers.factored.boosting import PRIOR, Classifier, Features
from model.readers.factored.combiner_settings import CombinerSettings
from model.readers.factored.cues import Cues
from model.readers.factored.priors import any_prior, yes_prior

_SHAPES = {"single": 0, "all": 1, "any": 1, "mixed": 2}


class LogicProbabilities(NamedTuple):
    """The logic model's output for one rule text and question."""

    conditions: list[float]
    """For each unit, the probability that it is a condition."""
    combinations: list[float]
    """The probability of each of `COMBINATIONS`."""
    yes: float
    """The probability that meeting the conditions means Yes."""


@dataclass
class LogicModel:
    """Four classifiers over a rule's cues. Their field names are keys of the stored JSON."""

    condition: Classifier
    """Whether a unit is a condition."""
    shape: Classifier
    """One condition, several that combine alike, or a mix."""
    either: Classifier
    """Whether any one condition is enough, or all are needed."""
    outcome: Classifier
    """Whether meeting the conditions means Yes."""

    @classmethod
    def fit(cls, trees: Sequence[tuple[Cues, Logic]], settings: CombinerSettings, seed: int) -> Self:
        """Return a model fitted on each dialogue tree's cues and labelled logic."""
        fit = functools.partial(Classifier.fit, settings=settings, seed=seed)
        with_conditions = [(cues, logic) for cues, logic in trees if logic.conditions]
        units = [row for cues, _ in with_conditions for row in cues.of_units]
        is_condition = [
            int(i in logic.conditions) for cues, logic in with_conditions for i in range(len(cues.rule.units))
        ]
        with_logic = [(cues, logic) for cues, logic in trees if logic.combination]
        uniform = [(cues, logic) for cues, logic in with_logic if logic.combination in ("all", "any")]
        rounds, few_rounds = settings.logic_rounds, settings.logic_rounds // 8 + 1
        return cls(
            fit(units, is_condition, 2, rounds),
            fit(
                [cues.of_rule for cues, _ in with_logic],
                [_SHAPES[str(logic.combination)] for _, logic in with_logic],
                3,
                rounds // 2,
            ),
            fit(
                [_for_any(cues) for cues, _ in uniform],
                [int(logic.combination == "any") for _, logic in uniform],
                2,
                few_rounds,
            ),
            fit(
                [_for_yes(cues) for cues, _ in with_logic],
                [int(logic.outcome == "yes") for _, logic in with_logic],
                2,
                2 * few_rounds,
            ),
        )

    def predict(self, cues: Cues) -> LogicProbabilities:
        """Return the likely logic of the rule text and question that `cues` describes."""
        ((single, uniform, mixed),) = self.shape.probabilities([cues.of_rule])
        ((needs_all, needs_any),) = self.either.probabilities([_for_any(cues)])
        ((_, yes),) = self.outcome.probabilities([_for_yes(cues)])
        conditions = [probability for _, probability in self.condition.probabilities(cues.of_units)]
        return LogicProbabilities(conditions, [single, uniform * needs_all, uniform * needs_any, mixed], yes)


def _for_any(cues: Cues) -> Features:
    return {**cues.of_rule, PRIOR: any_prior(cues)}


def _for_yes(cues: Cues) -> Features:
    return {**cues.of_rule, PRIOR: yes_prior(cues)}
