"""The stage of DraftRules."""

from collections.abc import Sequence
from pathlib import Path

from clausewise.errors import ClausewiseError
from labeling.semantic_models import DRAFT_WEIGHTS_FILE
from pipelines.engine.reads import Content, Input, option
from pipelines.engine.stage import Facts, Stage, model_content
from pipelines.report import ASSETS
from pipelines.steps.chat import AsksChat
from pipelines.steps.ingest.tasks import IngestSharc
from pipelines.steps.segment.tasks import UsesSegmenter


class DraftRules(AsksChat, UsesSegmenter):
    """rulebook.yaml, and rulebook.html, which shows it."""

    conditions = option("conditions")
    entailment_model = option("entailment_model")
    weights = Input(lambda _: DRAFT_WEIGHTS_FILE)
    templates = Input(lambda _: ASSETS)

    def needs(self) -> Sequence[type[Stage]]:
        return [IngestSharc, *super().needs()]

    @Input
    def model(self) -> Content | None:
        """The entailment model's revision or folder."""
        return None if self.entailment_model == "none" else model_content(self.entailment_model)

    @Input
    def table(self) -> Path:
        """`utterances/`, or for documents `rule_texts/`."""
        utterances = self.product(IngestSharc, "utterances")
        return utterances if utterances.exists() else self.product(IngestSharc, "rule_texts")

    @Input
    def file(self) -> Path | None:
        """The earlier rulebook."""
        if (file := self.options["rulebook"]) and not Path(file).is_file():
            raise ClausewiseError(f"--rulebook {file} is not a file.")
        return Path(file) if file else None

    def build(self, out: Path) -> Facts:
        from pipelines.steps.rulebook.drafting import draft_rules
        from pipelines.steps.segment.segmenters import load_segmenter

        segmenter = load_segmenter(self.segmenter.plugin, self.segmenter.path, self.conditions, self.device)
        return draft_rules(
            out, self.table, self.file, segmenter, self.entailment_model, self.device, self.chat, self.reply_cache
        )
