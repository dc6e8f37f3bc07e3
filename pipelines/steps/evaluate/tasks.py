"""Stages that score a reader and report."""

from collections.abc import Sequence
from pathlib import Path

from clausewise.plugins import Plugin
from pipelines.engine.reads import Input, option, product
from pipelines.engine.segmenter_choice import segmenter_choice
from pipelines.engine.stage import Facts, Stage
from pipelines.steps.label.tasks import BuildLabels, Page, chosen_labeler, user_functions
from pipelines.steps.train.tasks import BundleReader, chosen_reader


class OnSplit(Stage):
    """A stage that reads the labels of the split that is predicted."""

    split = option("split")

    @Input
    def labels(self) -> list[Path]:
        return self.split_files(BuildLabels, "labels")

    def split_files(self, stage: type[Stage], table: str) -> list[Path]:
        """The shards of a stage's table that hold the split's rows."""
        split = "train" if self.split == "tuning" else self.split
        return sorted(self.product(stage, table).glob(f"{split}-*.parquet"))


class Evaluate(OnSplit):
    """The bundle's predictions for the split, and their figures."""

    bundle = product(BundleReader, "bundle")
    functions = Input(user_functions)
    reader = Input(chosen_reader)
    labeler = Input(chosen_labeler)
    segmenter_code = Input(lambda stage: segmenter_choice(stage.options["segmenter"]).plugin)

    def needs(self) -> Sequence[type[Stage]]:
        return [BundleReader]

    @Input
    def segmenter(self) -> Path | Plugin | None:
        """A user's segmenter, which the bundle does not hold."""
        return segmenter_choice(self.options["segmenter"]).user_part

    def build(self, out: Path) -> Facts:
        from pipelines.steps.evaluate.predictions import evaluate

        return evaluate(
            out,
            self.bundle,
            self.labels,
            self.split,
            self.segmenter,
            self.functions,
            self.reader,
            self.labeler,
            self.device,
        )


class EvaluationReport(OnSplit, Page):
    """evaluation.html."""

    explanations = product(Evaluate, "explanations.jsonl")

    def needs(self) -> Sequence[type[Stage]]:
        return [Evaluate]

    @Input
    def metrics(self) -> Path | None:
        metrics = self.product(Evaluate, "metrics.json")
        return metrics if metrics.exists() else None

    def build(self, out: Path) -> Facts:
        from pipelines.steps.evaluate.report import write_evaluation_report

        return write_evaluation_report(out, self.labels, self.split, self.explanations, self.metrics, self.is_sample)
