"""Stages that score what the paper's tables need, beyond `metrics.json`."""

from collections.abc import Sequence
from pathlib import Path

import luigi

from pipelines.engine.reads import Input, option, product
from pipelines.engine.stage import Facts, Stage
from pipelines.steps.evaluate.tasks import Evaluate, OnSplit
from pipelines.steps.ingest.tasks import HoldOutDev
from pipelines.steps.segment.tasks import SegmentRules
from pipelines.steps.train.tasks import TrainDecision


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


class DecideOtherData(Stage):
    """The decision model's own decisions on the data of the run in `other_folder`. No labeller has a part in them."""

    other_folder = luigi.Parameter()
    model = product(TrainDecision, "decision")
    utterances = Input(lambda stage: stage.segmented.product(HoldOutDev, "utterances"))
    units = Input(lambda stage: stage.segmented.product(SegmentRules, "units"))
    segmented = property(lambda stage: SegmentRules(stage.other_folder))

    def requires(self) -> list[Stage]:
        return [TrainDecision(self.run_folder), self.segmented]

    def build(self, out: Path) -> Facts:
        from pipelines.steps.papers.decisions import write_decisions

        return write_decisions(out, self.model, self.utterances, self.units, self.device)
