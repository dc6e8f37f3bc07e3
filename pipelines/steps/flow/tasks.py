"""The stages of FlowPipeline."""

from collections.abc import Sequence
from pathlib import Path

from clausewise.errors import ClausewiseError
from model.flow.settings import FlowSettings, scone_domain
from pipelines.engine.reads import Input, Setting, option, product
from pipelines.engine.stage import Facts, Stage, TrainingStage
from pipelines.formats.discovery import find_files

_STANFORD, _QUAC = "https://nlp.stanford.edu", "https://s3.amazonaws.com/my89public/quac"
_OFFICIAL = {
    "coqa": {
        f"{_STANFORD}/data/coqa/coqa-train-v1.0.json": (
            "sha256:b0fdb2bc1bd38dd3ca2ce5fa2ac3e02c6288ac914f241ac409a655ffb6619fa6"
        ),
        f"{_STANFORD}/data/coqa/coqa-dev-v1.0.json": (
            "sha256:dfa367a9733ce53222918d0231d9b3bedc2b8ee831a2845f62dfc70701f2540a"
        ),
    },
    "quac": {
        f"{_QUAC}/train_v0.2.json": "sha256:ff5cca5a2e4b4d1cb5b5ced68b9fce88394ef6d93117426d6d4baafbcc05c56a",
        f"{_QUAC}/val_v0.2.json": "sha256:09e622916280ba04c9352acb1bc5bbe80f11a2598f6f34e934c51d9e6570f378",
    },
    "scone": {f"{_STANFORD}/projects/scone/scone.zip": ""},  # No checksum is published.
}


class DownloadFlow(Stage):
    """The data set's official files, into official/."""

    @Setting
    def files(self) -> dict[str, str]:
        return _OFFICIAL[self.options["dataset"].partition("-")[0]]

    def build(self, out: Path) -> Facts:
        from pipelines.formats.download import download

        for url, checksum in self.files.items():
            download(url, checksum, out / "official", "--data")
        return {}


class IngestFlow(Stage):
    """The data set's files, into episodes/ or conversations/."""

    dataset = option("dataset")

    def needs(self) -> Sequence[type[Stage]]:
        return [DownloadFlow] if self.options["data"] == "official" else []

    @Input
    def files(self) -> list[Path]:
        folder = self.product(DownloadFlow, "official") if self.needs() else Path(self.options["data"])
        return find_files(folder, (".tsv",) if scone_domain(self.dataset) else (".json",))

    def build(self, out: Path) -> Facts:
        from pipelines.steps.flow.ingestion import ingest_flow

        return ingest_flow(out, self.files, self.dataset)


def _split_files(stage: Stage, split: str) -> list[Path]:
    table = "episodes" if scone_domain(stage.options["dataset"]) else "conversations"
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
        # SCONE has a test set, so its dev set may choose the epoch. CoQA's and QuAC's are their test sets.
        return _split_files(self, "dev") if scone_domain(self.dataset) else []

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
