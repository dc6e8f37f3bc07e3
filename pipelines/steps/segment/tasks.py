"""Stages that train, score and apply a segmenter."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pipelines.engine.reads import Input, Setting, option, product
from pipelines.engine.segmenter_choice import SegmenterChoice, segmenter_choice
from pipelines.engine.stage import Facts, Stage, TrainingStage
from pipelines.formats.discovery import EDU_SUFFIXES, find_files
from pipelines.formats.splits import folder_splits
from pipelines.steps.download import GITHUB, Download
from pipelines.steps.ingest.tasks import CHECKS_INPUT, SAMPLE, HoldOutDev, rulebook_quotes
from segmenter.pointer.settings import SegmenterSettings

_GUM_FOLDER = f"{GITHUB}/amir-zeldes/gum/72ce5ac14978a324c2fd18d49484e65292cbe316/rst/disrpt"
_GUM = {
    f"{_GUM_FOLDER}/eng.erst.gum_{split}.conllu": checksum
    for split, checksum in (
        ("train", "git:615236ed0cd52c23509dbcb357e4c0569ef70c20"),
        ("dev", "git:61a8c0e160153c8de9369e71308163099974cb15"),
        ("test", "git:c9a1feaf6f9429b72a6cca8a4b9883ed66d64121"),
    )
}


class DownloadGum(Download):
    """GUM's EDU corpus, into gum/."""

    files = Setting(lambda _: _GUM)
    folder = "gum"
    local_option = "--edu-corpus"


class IngestEdus(Stage):
    """An EDU corpus, into edus/."""

    priority = CHECKS_INPUT - 2

    def needs(self) -> Sequence[type[Stage]]:
        return [DownloadGum] if self.options["edu_corpus"] == "gum" else []

    @Setting
    def is_sample(self) -> bool:
        return self.options["edu_corpus"] == "sample"

    @property
    def root(self) -> Path | None:
        """The file or folder that --edu-corpus stands for. The sample has none."""
        corpus = self.options["edu_corpus"]
        return None if self.is_sample else self.product(DownloadGum, "gum") if corpus == "gum" else Path(corpus)

    @Input
    def files(self) -> list[Path]:
        return find_files(self.root, EDU_SUFFIXES) if self.root else [SAMPLE / "edus.json"]

    @Input
    def splits_of_folders(self) -> str:
        return folder_splits(self.files, self.root)

    def build(self, out: Path) -> Facts:
        from pipelines.steps.segment.edus import ingest_edus

        return ingest_edus(out, self.files, self.is_sample, self.root)


class TrainSegmenter(TrainingStage):
    """The pointer network, into segmenter/."""

    network = "segmenter"
    is_shared = True
    train = product(IngestEdus, "edus/train.json")
    dev = product(IngestEdus, "edus/dev.json")

    def needs(self) -> Sequence[type[Stage]]:
        return [IngestEdus]

    def build(self, out: Path) -> Facts:
        from pipelines.steps.segment.training import train_pointer

        return train_pointer(out, self.train, self.dev, SegmenterSettings(**self.hyperparameters), self.job)


class UsesSegmenter(Stage):
    """A stage that reads the chosen `segmenter`. Its kind, code and files are part of the key."""

    kind = Setting(lambda stage: segmenter_choice(stage.options["segmenter"]).kind)
    segmenter_code = Input(lambda stage: stage.segmenter.plugin)
    segmenter_files = Input(lambda stage: stage.segmenter.path)

    def needs(self) -> Sequence[type[Stage]]:
        return [TrainSegmenter] if segmenter_choice(self.options["segmenter"]).needs_training else []

    @property
    def segmenter(self) -> SegmenterChoice:
        choice = segmenter_choice(self.options["segmenter"])
        return replace(choice, path=self.product(TrainSegmenter, "segmenter")) if choice.needs_training else choice


class EvaluateSegmenter(UsesSegmenter):
    """The segmenter's F1 on the EDU corpus's test sentences."""

    test = product(IngestEdus, "edus/test.json")

    def needs(self) -> Sequence[type[Stage]]:
        return [IngestEdus, *super().needs()]

    def build(self, out: Path) -> Facts:
        from pipelines.steps.segment.scoring import score_segmenter

        return score_segmenter(out, self.test, self.segmenter, self.device)


class SegmentRules(UsesSegmenter):
    """Each rule text's units, into units/."""

    conditions = option("conditions")
    rules = product(HoldOutDev, "rules")
    quotes = Input(rulebook_quotes)

    def needs(self) -> Sequence[type[Stage]]:
        return [HoldOutDev, *super().needs()]

    def build(self, out: Path) -> Facts:
        from pipelines.steps.segment.units import segment_rules

        readings = self.reading_file(lambda name: name not in ("rules", "quotes"))
        return segment_rules(
            out, self.rules, self.segmenter, self.conditions, self.device, self.runner, self.quotes, readings
        )
