"""The stages of FlowPipeline."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from model.flow.settings import scone_domain
from pipelines.formats.discovery import find_files
from pipelines.tasks.stage import Input, Stage, TrainingStage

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
    worker = "pipelines.stages.download"

    def settings(self) -> dict[str, Any]:
        name = self.options["dataset"].partition("-")[0]
        return {"name": "official", "files": _OFFICIAL[name], "option": "--data"}


class IngestFlow(Stage):
    worker = "pipelines.stages.ingest_flow"

    def needs(self) -> Sequence[type[Stage]]:
        return [DownloadFlow] if self.options["data"] == "official" else []

    def settings(self) -> dict[str, Any]:
        return {"dataset": self.options["dataset"]}

    def inputs(self) -> dict[str, Input]:
        folder = self.product(DownloadFlow, "official") if self.needs() else Path(self.options["data"])
        return {"files": find_files(folder, (".tsv",) if scone_domain(self.options["dataset"]) else (".json",))}


def split_files(stage: Stage, split: str) -> list[Path]:
    table = "episodes" if scone_domain(stage.options["dataset"]) else "conversations"
    return sorted(stage.product(IngestFlow, table).glob(f"{split}-*.parquet"))


class TrainFlow(TrainingStage):
    worker = "pipelines.stages.train_flow"
    network = "flow"

    def needs(self) -> Sequence[type[Stage]]:
        return [IngestFlow]

    def settings(self) -> dict[str, Any]:
        return {**super().settings(), "dataset": self.options["dataset"], "variant": self.options["variant"]}

    def inputs(self) -> dict[str, Input]:
        if not split_files(self, split := self.options["split"]):
            raise ClausewiseError(
                f"The data has no {split} split. Add a file with `{split}` in its name, or change --split."
            )
        # SCONE has a test set, so its dev set may choose the epoch. CoQA's and QuAC's are their test sets.
        dev = split_files(self, "dev") if scone_domain(self.options["dataset"]) else []
        return {"train": split_files(self, "train"), "dev": dev}


class EvaluateFlow(Stage):
    worker = "pipelines.stages.evaluate_flow"

    def needs(self) -> Sequence[type[Stage]]:
        return [TrainFlow]

    def settings(self) -> dict[str, Any]:
        return {name: self.options[name] for name in ("dataset", "split", "history")}

    def inputs(self) -> dict[str, Input]:
        return {"bundle": self.product(TrainFlow, "bundle"), "table": split_files(self, self.options["split"])}

    def context(self, checkpoints: Path) -> dict[str, Any]:
        return {"device": self.options["device"]}
