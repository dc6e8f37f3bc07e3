"""Stages that train, score and apply a segmenter."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pipelines.segmenter_choice import segmenter_choice
from pipelines.tasks.data import HoldOutDev, IngestEdus
from pipelines.tasks.stage import Input, Stage, TrainingStage


class TrainSegmenter(TrainingStage):
    worker = "pipelines.stages.train_segmenter"
    network = "segmenter"

    def needs(self) -> Sequence[type[Stage]]:
        return [IngestEdus]

    def inputs(self) -> dict[str, Input]:
        return {split: self.product(IngestEdus, f"edus/{split}.json") for split in ("train", "dev")}


class UsesSegmenter(Stage):
    """A stage that is handed the chosen segmenter, as `kind` and `segmenter`."""

    def needs(self) -> Sequence[type[Stage]]:
        return [TrainSegmenter] if self.options["segmenter"] == "pointer" else []

    def settings(self) -> dict[str, Any]:
        return {"kind": segmenter_choice(self.options["segmenter"])[0]}

    def inputs(self) -> dict[str, Input]:
        if self.options["segmenter"] == "pointer":
            return {"segmenter": self.product(TrainSegmenter, "segmenter")}
        return {"segmenter": segmenter_choice(self.options["segmenter"])[1]}

    def context(self, checkpoints: Path) -> dict[str, Any]:
        return {"device": self.options["device"]}


class EvaluateSegmenter(UsesSegmenter):
    worker = "pipelines.stages.evaluate_segmenter"

    def needs(self) -> Sequence[type[Stage]]:
        return [IngestEdus, *super().needs()]

    def inputs(self) -> dict[str, Input]:
        return {**super().inputs(), "test": self.product(IngestEdus, "edus/test.json")}


class SegmentRules(UsesSegmenter):
    worker = "pipelines.stages.segment"

    def needs(self) -> Sequence[type[Stage]]:
        return [HoldOutDev, *super().needs()]

    def settings(self) -> dict[str, Any]:
        return {**super().settings(), "conditions": self.options["conditions"]}

    def inputs(self) -> dict[str, Input]:
        return {**super().inputs(), "rules": self.product(HoldOutDev, "rules")}

    def context(self, checkpoints: Path) -> dict[str, Any]:
        return {**super().context(checkpoints), **runner_options(self.options)}


def runner_options(options: dict[str, Any]) -> dict[str, Any]:
    return {"runner": options["runner"], "workers": options["dask_workers"]}
