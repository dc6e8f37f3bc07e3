"""Stages that bundle a reader, score it and report."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pipelines.segmenter_choice import segmenter_choice
from pipelines.tasks.data import HoldOutDev, IngestSharc
from pipelines.tasks.labelling import AlignQuestions, BuildLabels, ReadGold, given, matched, user_functions
from pipelines.tasks.segmenting import SegmentRules, UsesSegmenter
from pipelines.tasks.stage import Input, Stage
from pipelines.tasks.training import (
    TrainCombiner,
    TrainDecision,
    TrainRephraser,
    TrainScenario,
    TrainsOnLabels,
    TrainSpan,
    decision_stage,
)


class BundleReader(UsesSegmenter):
    worker = "pipelines.stages.bundle"

    def needs(self) -> Sequence[type[Stage]]:
        return [decision_stage(self.options), *self.askers()]

    def askers(self) -> list[type[TrainsOnLabels]]:
        return [] if self.options["ask_about"] == "nothing" else [TrainSpan, TrainRephraser]

    def settings(self) -> dict[str, Any]:
        inference = {name: self.options[name] for name in ("reader", "conditions", "ask_about", "rephraser_beams")}
        return {**super().settings(), "settings": inference}

    def inputs(self) -> dict[str, Input]:
        deciders = [TrainScenario, TrainCombiner] if self.options["reader"] == "factored" else [TrainDecision]
        models = {stage.network: self.product(stage, stage.network) for stage in [*deciders, *self.askers()]}
        labeler = {"labeler": self.product(AlignQuestions, "labeler.json"), "functions": user_functions(self.options)}
        return {**super().inputs(), **models, **labeler}

    def context(self, checkpoints: Path) -> dict[str, Any]:
        return {}


class OnSplit(Stage):
    def settings(self) -> dict[str, Any]:
        return {"split": self.options["split"]}

    def inputs(self) -> dict[str, Input]:
        return {"labels": self.split_files(BuildLabels, "labels")}

    def split_files(self, stage: type[Stage], table: str) -> list[Path]:
        split = "train" if self.options["split"] == "tuning" else self.options["split"]
        return sorted(self.product(stage, table).glob(f"{split}-*.parquet"))


class Evaluate(OnSplit):
    worker = "pipelines.stages.evaluate"

    def needs(self) -> Sequence[type[Stage]]:
        return [BundleReader]

    def inputs(self) -> dict[str, Input]:
        kind, source = segmenter_choice(self.options["segmenter"])
        own = {"segmenter": None if kind == "pointer" else source, "functions": user_functions(self.options)}
        return {**super().inputs(), "bundle": self.product(BundleReader, "bundle"), **own}

    def context(self, checkpoints: Path) -> dict[str, Any]:
        return {"device": self.options["device"]}


class Page(Stage):
    """A stage that fills a page's template, which is as much its code as its Python is."""

    def watched(self) -> dict[str, Path | list[Path] | str]:
        return {"templates": Path(__file__).parents[1] / "report" / "assets"}


class EvaluationReport(OnSplit, Page):
    worker = "pipelines.stages.evaluation_report"

    def needs(self) -> Sequence[type[Stage]]:
        return [Evaluate]

    def settings(self) -> dict[str, Any]:
        return {**super().settings(), "is_sample": self.options["data"] == "sample"}

    def inputs(self) -> dict[str, Input]:
        metrics = self.product(Evaluate, "metrics.json")
        found = {
            "explanations": self.product(Evaluate, "explanations.jsonl"),
            "metrics": metrics if metrics.exists() else None,
        }
        return {**super().inputs(), **found}


class DatasetReport(Page):
    worker = "pipelines.stages.dataset_report"
    priority = 1

    def needs(self) -> Sequence[type[Stage]]:
        return [BuildLabels, *given(self, ReadGold)]

    def settings(self) -> dict[str, Any]:
        facts = self.outcome(IngestSharc)["facts"]
        return {
            "labeler": self.options["labeler"],
            "is_sample": self.options["data"] == "sample",
            "ingestion": {name: facts[name] for name in ("repairs", "rows_read", "rows_rejected")},
        }

    def inputs(self) -> dict[str, Input]:
        makers = {"utterances": HoldOutDev, "units": SegmentRules, "alignments": AlignQuestions, "labels": BuildLabels}
        return {**{table: self.product(stage, table) for table, stage in makers.items()}, **matched(self, ReadGold)}
