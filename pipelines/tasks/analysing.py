"""Stages that score what the paper's tables need, beyond `metrics.json`."""

from collections.abc import Sequence
from typing import Any

from pipelines.tasks.data import HoldOutDev
from pipelines.tasks.evaluating import Evaluate, OnSplit
from pipelines.tasks.stage import Input, Stage


class ScoreSubsets(OnSplit):
    worker = "pipelines.stages.subsets"

    def needs(self) -> Sequence[type[Stage]]:
        return [Evaluate]

    def inputs(self) -> dict[str, Input]:
        return {**super().inputs(), "explanations": self.product(Evaluate, "explanations.jsonl")}


class ScoreCeiling(Evaluate):
    worker = "pipelines.stages.ceiling"

    def inputs(self) -> dict[str, Input]:
        return {**super().inputs(), "utterances": self.split_files(HoldOutDev, "utterances")}


class ScoreShortcuts(Stage):
    worker = "pipelines.stages.shortcuts"

    def needs(self) -> Sequence[type[Stage]]:
        return [HoldOutDev]

    def settings(self) -> dict[str, Any]:
        return {"split": self.options["split"]}

    def inputs(self) -> dict[str, Input]:
        return {"utterances": self.product(HoldOutDev, "utterances")}
