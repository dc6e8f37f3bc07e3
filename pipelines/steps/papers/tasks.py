"""Stages that score what the paper's tables need, beyond `metrics.json`."""

from collections.abc import Sequence
from pathlib import Path

from pipelines.engine.reads import Input, option, product
from pipelines.engine.stage import Facts, Stage
from pipelines.steps.evaluate.tasks import Evaluate, OnSplit
from pipelines.steps.ingest.tasks import HoldOutDev


class ScoreSubsets(OnSplit):
    """The predictions' accuracy by logical type and by subset."""

    explanations = product(Evaluate, "explanations.jsonl")

    def needs(self) -> Sequence[type[Stage]]:
        return [Evaluate]

    def build(self, out: Path) -> Facts:
        from pipelines.steps.papers.subsets import score_subsets

        return score_subsets(out, self.labels, self.explanations)


class ScoreCeiling(Evaluate):
    """The reader's accuracy when it is given the evidence in place of the scenario."""

    @Input
    def utterances(self) -> list[Path]:
        return self.split_files(HoldOutDev, "utterances")

    def build(self, out: Path) -> Facts:
        from pipelines.steps.evaluate.readers import load_reader
        from pipelines.steps.papers.ceiling import score_ceiling

        return score_ceiling(out, load_reader(*self.reader_parts), self.labels, self.utterances, self.split)


class ScoreShortcuts(Stage):
    """The accuracy of guessing without reading."""

    split = option("split")
    utterances = product(HoldOutDev, "utterances")

    def needs(self) -> Sequence[type[Stage]]:
        return [HoldOutDev]

    def build(self, out: Path) -> Facts:
        from pipelines.steps.papers.shortcuts import score_shortcuts

        return score_shortcuts(out, self.utterances, self.split)
