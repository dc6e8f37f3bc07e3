"""Predicts a rule's logic: which units are conditions, how they combine, and what meeting them means."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from labeling.trees import TreeLogic
from model.factored.boosting import Classifier
from model.factored.combiner_settings import CombinerSettings
from model.factored.cues import Cues

COMBINATIONS = ("single", "all", "any", "mixed")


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
    combination: Classifier
    outcome: Classifier

    @classmethod
    def fit(cls, trees: Sequence[tuple[Cues, TreeLogic]], settings: CombinerSettings, seed: int) -> Self:
        asked = [(cues, logic) for cues, logic in trees if logic.conditions]
        units = [row for cues, _ in asked for row in cues.of_units()]
        is_condition = [int(i in logic.conditions) for cues, logic in asked for i in range(len(cues.rule.units))]
        known = [(cues.of_rule(), logic) for cues, logic in trees if logic.combination]
        rules, rounds = [row for row, _ in known], settings.logic_rounds
        combinations = [COMBINATIONS.index(logic.combination) for _, logic in known]
        return cls(
            Classifier.fit(units, is_condition, 2, rounds, settings, seed),
            Classifier.fit(rules, combinations, len(COMBINATIONS), rounds // 2 + 1, settings, seed),
            Classifier.fit(
                rules, [int(logic.outcome == "yes") for _, logic in known], 2, rounds // 2 + 1, settings, seed
            ),
        )

    def believe(self, cues: Cues) -> LogicBelief:
        rule = [cues.of_rule()]
        conditions = [yes for _, yes in self.condition.probabilities(cues.of_units())]
        return LogicBelief(conditions, self.combination.probabilities(rule)[0], self.outcome.probabilities(rule)[0][1])
