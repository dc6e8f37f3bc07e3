"""Stages that score a reader and report."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from clausewise.plugins import Plugin
from labeling.registry import user_labeler
from pipelines.engine.chat_choice import has_outside_answers
from pipelines.engine.reads import Input, Setting, option, product
from pipelines.engine.segmenter_choice import segmenter_choice
from pipelines.engine.stage import Facts, Stage
from pipelines.formats.registry import format_code
from pipelines.steps.chat import AsksChat
from pipelines.steps.ingest.tasks import CHECKS_INPUT, HoldOutDev
from pipelines.steps.label.tasks import BuildLabels, Page, chosen_labeler, user_functions
from pipelines.steps.train.tasks import BundleReader, chosen_reader


class OnSplit(Stage):
    """A stage that reads the labels of the split that is predicted."""

    split = option("split")

    @Input
    def labels(self) -> list[Path]:
        """Answers from outside are scored on `utterances/`, since labels would need a trained segmenter."""
        if has_outside_answers(self.options):
            return self.split_files(HoldOutDev, "utterances")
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

    @property
    def reader_parts(self) -> tuple[Any, ...]:
        """The arguments of `load_reader`."""
        return self.bundle, self.device, self.segmenter, self.functions, self.reader, user_labeler(self.labeler)

    def build(self, out: Path) -> Facts:
        from pipelines.steps.evaluate.predictions import evaluate
        from pipelines.steps.evaluate.readers import load_reader

        return evaluate(out, load_reader(*self.reader_parts), self.labels, self.split)


class ScorePredictions(OnSplit):
    """The figures of the answers in --predictions."""

    priority = CHECKS_INPUT - 1
    formats = Input(lambda _: format_code())

    def needs(self) -> Sequence[type[Stage]]:
        return [HoldOutDev]

    @Input
    def file(self) -> Path:
        file = Path(self.options["predictions"])
        if not file.is_file():
            raise ClausewiseError(f"--predictions {file} is not a file.")
        return file

    def build(self, out: Path) -> Facts:
        from pipelines.steps.evaluate.outside import score_file

        return score_file(out, self.file, self.labels, self.split)


class AskForAnswers(OnSplit, AsksChat):
    """The chat model's predictions for the split, and their figures."""

    def needs(self) -> Sequence[type[Stage]]:
        return [HoldOutDev]

    def build(self, out: Path) -> Facts:
        from pipelines.steps.evaluate.outside import score_chat

        return score_chat(out, self.chat, self.reply_cache, self.labels, self.split)


class EvaluationReport(OnSplit, Page):
    """evaluation.html."""

    explanations = Input(lambda stage: stage.product(stage.needs()[0], "explanations.jsonl"))
    utterances = Input(lambda stage: stage.split_files(HoldOutDev, "utterances"))

    def needs(self) -> Sequence[type[Stage]]:
        if not has_outside_answers(self.options):
            return [Evaluate]
        return [ScorePredictions if self.options["predictions"] else AskForAnswers]

    @Setting
    def reader_name(self) -> str:
        if self.options.get("predictions"):  # PaperTables has no such option.
            return f"the file {Path(self.options['predictions']).name}"
        if has_outside_answers(self.options):
            return f"the chat model {self.options['chat_model']}"
        return f"the {self.options['reader']} reader"

    @Input
    def metrics(self) -> Path | None:
        metrics = self.product(self.needs()[0], "metrics.json")
        return metrics if metrics.exists() else None

    def build(self, out: Path) -> Facts:
        from pipelines.steps.evaluate.report import write_evaluation_report

        return write_evaluation_report(
            out,
            self.labels,
            self.utterances,
            self.split,
            self.reader_name,
            self.explanations,
            self.metrics,
            self.is_sample,
        )
