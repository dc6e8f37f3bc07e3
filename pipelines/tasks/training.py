"""Stages that train the reader's networks."""

from collections.abc import Sequence

from pipelines.tasks.labelling import BuildLabels
from pipelines.tasks.stage import Input, Stage, TrainingStage


class TrainsOnLabels(TrainingStage):
    def needs(self) -> Sequence[type[Stage]]:
        return [BuildLabels]

    def inputs(self) -> dict[str, Input]:
        # Only train's files, so that no other split can reach a weight, or even cause a retraining.
        return {"labels": sorted(self.product(BuildLabels, "labels").glob("train-*.parquet"))}


class TrainDecision(TrainsOnLabels):
    worker = "pipelines.stages.train_decision"
    network = "decision"


class TrainSpan(TrainsOnLabels):
    worker = "pipelines.stages.train_span"
    network = "span"


class TrainRephraser(TrainsOnLabels):
    worker = "pipelines.stages.train_rephraser"
    network = "rephraser"
