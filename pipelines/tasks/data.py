"""Stages that bring data in."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from pipelines.formats.discovery import DATA_SUFFIXES, EDU_SUFFIXES, SHEET_SUFFIXES, find_files, suffix_of
from pipelines.store.files import read_json
from pipelines.tasks.stage import Input, Stage

_SAMPLE = Path(__file__).parents[1] / "sample"
_GITHUB = "https://raw.githubusercontent.com"
_SHARC = {
    f"{_GITHUB}/sharc-data/sharc-data.github.io/6e20dfe400a4da33aa9b671b29154dd4ce14dec4/data/sharc1-official.zip": (
        "sha256:72dca3f4f3ba73b1d796b40e952a80d53cd2011ef90b2168b8bcaa818f5edd1e"
    )
}
_GUM_FOLDER = f"{_GITHUB}/amir-zeldes/gum/72ce5ac14978a324c2fd18d49484e65292cbe316/rst/disrpt"
_GUM = {
    f"{_GUM_FOLDER}/eng.erst.gum_{split}.conllu": checksum
    for split, checksum in (
        ("train", "git:615236ed0cd52c23509dbcb357e4c0569ef70c20"),
        ("dev", "git:61a8c0e160153c8de9369e71308163099974cb15"),
        ("test", "git:c9a1feaf6f9429b72a6cca8a4b9883ed66d64121"),
    )
}
# Luigi runs these first, so that bad input is refused before any training.
CHECKS_INPUT = 100


class DownloadSharc(Stage):
    worker = "pipelines.stages.download"

    def settings(self) -> dict[str, Any]:
        return {"name": "sharc", "files": _SHARC, "option": "--data"}


class DownloadGum(Stage):
    worker = "pipelines.stages.download"

    def settings(self) -> dict[str, Any]:
        return {"name": "gum", "files": _GUM, "option": "--edu-corpus"}


class ListRuleFiles(Stage):
    """Dialogue logs may name rule files, and those are inputs too."""

    worker = "pipelines.stages.rule_files"
    priority = CHECKS_INPUT

    def settings(self) -> dict[str, Any]:
        return {"columns": self.options["columns"]}

    def inputs(self) -> dict[str, Input]:
        return {"logs": _logs(self.options["data"])}


class IngestSharc(Stage):
    worker = "pipelines.stages.ingest"
    priority = CHECKS_INPUT

    def needs(self) -> Sequence[type[Stage]]:
        data = self.options["data"]
        if data == "sharc":
            return [DownloadSharc]
        return [ListRuleFiles] if _logs(data) else []

    def settings(self) -> dict[str, Any]:
        options = self.options
        return {
            "columns": options["columns"],
            "skip_invalid": options["skip_invalid"],
            "is_sample": options["data"] == "sample",
        }

    def inputs(self) -> dict[str, Input]:
        data = self.options["data"]
        if data == "sample":
            return {"files": [_SAMPLE / "trees.json"]}
        return {
            "files": find_files(self.product(DownloadSharc, "sharc") if data == "sharc" else Path(data), DATA_SUFFIXES)
        }

    def watched(self) -> dict[str, Path | list[Path] | str]:
        logs = _logs(self.options["data"])
        if not logs:
            return {}
        named = enumerate(zip(logs, read_json(self.product(ListRuleFiles, "rule_files.json")), strict=False), 1)
        files = {f"{name} of log {number}": log.parent / name for number, (log, names) in named for name in names}
        return {name: path for name, path in files.items() if path.is_file()}


class HoldOutDev(Stage):
    """The utterances that later stages read: with a dev split made from train, if the command needs one."""

    worker = "pipelines.stages.hold_out"
    priority = CHECKS_INPUT

    def needs(self) -> Sequence[type[Stage]]:
        return [IngestSharc]

    def passes_through(self) -> type[Stage] | None:
        splits, wanted = self.outcome(IngestSharc)["facts"]["utterances"], self.options.get("split")
        if wanted == "test" and "test" not in splits:
            raise ClausewiseError(
                "The data has no test split. Add a file with `test` in its name, or leave out --split."
            )
        return None if wanted == "dev" and "dev" not in splits else IngestSharc

    def inputs(self) -> dict[str, Input]:
        return {"utterances": self.product(IngestSharc, "utterances")}


class IngestEdus(Stage):
    worker = "pipelines.stages.edus"
    priority = CHECKS_INPUT - 2

    def needs(self) -> Sequence[type[Stage]]:
        return [DownloadGum] if self.options["edu_corpus"] == "gum" else []

    def settings(self) -> dict[str, Any]:
        return {"is_sample": self.options["edu_corpus"] == "sample"}

    def inputs(self) -> dict[str, Input]:
        corpus = self.options["edu_corpus"]
        if corpus == "sample":
            return {"files": [_SAMPLE / "edus.json"]}
        return {
            "files": find_files(self.product(DownloadGum, "gum") if corpus == "gum" else Path(corpus), EDU_SUFFIXES)
        }


def _logs(data: str) -> list[Path]:
    # A path that is wrong is reported by the stage that reads it, not while Luigi schedules.
    if data in ("sample", "sharc"):
        return []
    try:
        return [file for file in find_files(Path(data), DATA_SUFFIXES) if suffix_of(file.name) in SHEET_SUFFIXES]
    except ClausewiseError:
        return []
