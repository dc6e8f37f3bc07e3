"""Stages that make labels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from pipelines.plugins import Plugin
from pipelines.tasks.data import CHECKS_INPUT, HoldOutDev, IngestSharc
from pipelines.tasks.segmenting import SegmentRules, runner_options
from pipelines.tasks.stage import Input, Stage


class ReadCorrections(Stage):
    worker = "pipelines.stages.corrections"
    priority = CHECKS_INPUT - 1
    option = "corrections"

    def needs(self) -> Sequence[type[Stage]]:
        return [IngestSharc]

    def settings(self) -> dict[str, Any]:
        return {"name": self.option}

    def inputs(self) -> dict[str, Input]:
        file = Path(self.options[self.option])
        if not file.is_file():
            raise ClausewiseError(f"--{self.option} {file} is not a file.")
        return {"file": file, "utterances": self.product(IngestSharc, "utterances")}


class ReadGold(ReadCorrections):
    option = "gold"


def given(stage: Stage, *readers: type[ReadCorrections]) -> list[type[ReadCorrections]]:
    """The readers whose option the command has."""
    return [reader for reader in readers if stage.options[reader.option]]


def matched(stage: Stage, *readers: type[ReadCorrections]) -> dict[str, Input]:
    """Each reader's output, or None where the command does not have its option."""
    return {r.option: stage.product(r, f"{r.option}.json") if given(stage, r) else None for r in readers}


def user_functions(options: dict[str, Any]) -> Plugin | None:
    return Plugin.find(options["functions"]) if options["functions"] else None


class OnShards(Stage):
    def settings(self) -> dict[str, Any]:
        return {"labeler": self.options["labeler"]}

    def inputs(self) -> dict[str, Input]:
        return {"utterances": self.product(HoldOutDev, "utterances"), "units": self.product(SegmentRules, "units")}

    def context(self, checkpoints: Path) -> dict[str, Any]:
        return runner_options(self.options)


class AlignQuestions(OnShards):
    worker = "pipelines.stages.align"

    def needs(self) -> Sequence[type[Stage]]:
        return [SegmentRules, *given(self, ReadCorrections)]

    def inputs(self) -> dict[str, Input]:
        own = {"rules": self.product(HoldOutDev, "rules"), "functions": user_functions(self.options)}
        return {**super().inputs(), **own, **matched(self, ReadCorrections)}


class BuildLabels(OnShards):
    worker = "pipelines.stages.labels"

    def needs(self) -> Sequence[type[Stage]]:
        return [AlignQuestions]

    def inputs(self) -> dict[str, Input]:
        return {**super().inputs(), **{name: self.product(AlignQuestions, name) for name in ("alignments", "trees")}}


class ReviewLabels(Stage):
    worker = "pipelines.stages.review"
    priority = 1

    def needs(self) -> Sequence[type[Stage]]:
        return [BuildLabels, *given(self, ReadGold)]

    def inputs(self) -> dict[str, Input]:
        return {
            "rules": self.product(HoldOutDev, "rules"),
            "units": self.product(SegmentRules, "units"),
            "alignments": self.product(AlignQuestions, "alignments"),
            **matched(self, ReadCorrections, ReadGold),
        }
