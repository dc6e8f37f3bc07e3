"""The stages of FlowPipeline."""

from collections.abc import Sequence
from pathlib import Path

from clausewise.errors import ClausewiseError
from model.flow.datasets.table import DATASETS
from model.flow.settings import FlowSettings
from pipelines.engine.reads import Input, Setting, option, product
from pipelines.engine.stage import Facts, Stage, TrainingStage
from pipelines.formats.discovery import find_files
from pipelines.steps.download import Download


class DownloadFlow(Download):
    """The data set's official files, into official/."""

    files = Setting(lambda stage: dict(DATASETS[stage.options["dataset"]].downloads))
    folder = "official"


class IngestFlow(Stage):
    """The data set's files, into episodes/ or conversations/."""

    dataset = option("dataset")

    def needs(self) -> Sequence[type[Stage]]:
        return [DownloadFlow] if self.options["data"] == "official" else []

    @Input
    def files(self) -> list[Path]:
        folder = self.product(DownloadFlow, "official") if self.needs() else Path(self.options["data"])
        return find_files(folder, (DATASETS[self.dataset].suffix,))

    def build(self, out: Path) -> Facts:
        from pipelines.steps.flow.ingestion import ingest_flow

        return ingest_flow(out, self.files, self.dataset)


def _split_files(stage: Stage, split: str) -> list[Path]:
    table = DATASETS[stage.options["dataset"]].table
    return sorted(stage.product(IngestFlow, table).glob(f"{split}-*.parquet"))


class TrainFlow(TrainingStage):
    """A FlowDelta model, into bundle/."""

    network = "flow"
    dataset = option("dataset")
    variant = option("variant")

    def needs(self) -> Sequence[type[Stage]]:
        return [IngestFlow]

    @Input
    def train(self) -> list[Path]:
        if not _split_files(self, split := self.options["split"]):
            raise ClausewiseError(
                f"The data has no {split} split. Add a file with `{split}` in its name, or change --split."
            )
        return _split_files(self, "train")

    @Input
    def dev(self) -> list[Path]:
        return _split_files(self, "dev") if DATASETS[self.dataset].epoch_chosen_on == "dev" else []

    def build(self, out: Path) -> Facts:
        from pipelines.steps.flow.training import train_flow

        settings = FlowSettings(**self.hyperparameters)
        return train_flow(out, self.train, self.dev, self.dataset, self.variant, settings, self.job)


class EvaluateFlow(Stage):
    """The bundle's predictions for the split, and their figures."""

    dataset = option("dataset")
    split = option("split")
    history = option("history")
    bundle = product(TrainFlow, "bundle")

    def needs(self) -> Sequence[type[Stage]]:
        return [TrainFlow]

    @Input
    def table(self) -> list[Path]:
        return _split_files(self, self.split)

    def build(self, out: Path) -> Facts:
        from pipelines.steps.flow.evaluation import evaluate_flow

        return evaluate_flow(out, self.bundle, self.table, self.dataset, self.split, self.history, self.device)
