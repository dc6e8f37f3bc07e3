"""The stage of DraftRules."""

from collections.abc import Sequence
from pathlib import Path

from clausewise.errors import ClausewiseError
from pipelines.engine.reads import Input
from pipelines.engine.stage import Facts, Stage
from pipelines.report import ASSETS
from pipelines.steps.chat import AsksChat
from pipelines.steps.ingest.tasks import IngestSharc


class DraftRules(AsksChat):
    """rulebook.yaml, and rulebook.html, which shows it."""

    templates = Input(lambda _: ASSETS)

    def needs(self) -> Sequence[type[Stage]]:
        return [IngestSharc]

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

    @Input
    def bundle(self) -> Path | None:
        if (folder := self.options["bundle"]) and not Path(folder).is_dir():
            raise ClausewiseError(f"--bundle {folder} is not a folder.")
        return Path(folder) if folder else None

    def build(self, out: Path) -> Facts:
        from pipelines.steps.rulebook.drafting import draft_rules

        return draft_rules(out, self.table, self.file, self.bundle, self.device, self.chat, self.reply_cache)
