"""Stages that train the reader's models."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from pipelines.profiles import AUGMENTATIONS
from pipelines.tasks.labelling import AlignQuestions, BuildLabels, user_functions
from pipelines.tasks.stage import Input, Stage, TrainingStage


def _train_files(table: Path) -> list[Path]:
    """Only train's files, so that no other split can reach a weight, or even cause a retraining."""
    return sorted(table.glob("train-*.parquet"))


class AugmentLabels(Stage):
    worker = "pipelines.stages.augment"

    def needs(self) -> Sequence[type[Stage]]:
        return [BuildLabels]

    def settings(self) -> dict[str, Any]:
        return {"kinds": self.options["augment"], "seed": self.options["seed"]}

    def inputs(self) -> dict[str, Input]:
        return {"labels": _train_files(self.product(BuildLabels, "labels"))}


class TrainsOnLabels(TrainingStage):
    augmentations: ClassVar[Sequence[str]] = ()
    """The kinds of augmented rows that this model can learn from."""

    def kinds(self) -> list[str]:
        return [kind for kind in self.augmentations if kind in self.options["augment"]]

    def needs(self) -> Sequence[type[Stage]]:
        return [AugmentLabels if self.kinds() else BuildLabels]

    def inputs(self) -> dict[str, Input]:
        files = _train_files(self.product(BuildLabels, "labels"))
        for kind in self.kinds():
            files += sorted(self.product(AugmentLabels, "augmented").glob(f"*-{kind}.parquet"))
        return {"labels": files}


class TrainDecision(TrainsOnLabels):
    worker = "pipelines.stages.train_decision"
    network = "decision"
    augmentations = AUGMENTATIONS


class TrainScenario(TrainsOnLabels):
    worker = "pipelines.stages.train_scenario"
    network = "scenario"
    augmentations = ("retold", "unrelated_scenario")


class TrainCombiner(TrainsOnLabels):
    worker = "pipelines.stages.train_combiner"
    network = "combiner"
    augmentations = ("bullet_order", "history_order")

    def needs(self) -> Sequence[type[Stage]]:
        return [*super().needs(), TrainScenario]

    def inputs(self) -> dict[str, Input]:
        return {
            **super().inputs(),
            "trees": _train_files(self.product(AlignQuestions, "trees")),
            "readings": self.product(TrainScenario, "scenario_readings.json"),
            "labeler": self.product(AlignQuestions, "labeler.json"),
            "functions": user_functions(self.options),
        }

    def context(self, checkpoints: Path) -> dict[str, Any]:
        return {}


class TrainSpan(TrainsOnLabels):
    worker = "pipelines.stages.train_span"
    network = "span"


class TrainRephraser(TrainsOnLabels):
    worker = "pipelines.stages.train_rephraser"
    network = "rephraser"


def decision_stage(options: dict[str, Any]) -> type[Stage]:
    return TrainCombiner if options["reader"] == "factored" else TrainDecision
