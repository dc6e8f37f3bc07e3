"""Stages that bring data in."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from pipelines.engine.reads import Input, Setting, option, product
from pipelines.engine.stage import Facts, Stage
from pipelines.engine.store.files import read_json
from pipelines.formats.discovery import suffix_of
from pipelines.formats.documents.finding import find_documents, holds_only_documents, source_names
from pipelines.formats.registry import find_data_files, format_code, format_of
from pipelines.formats.splits import folder_splits

SAMPLE = Path(__file__).parents[2] / "sample"
GITHUB = "https://raw.githubusercontent.com"
_SHARC = {
    f"{GITHUB}/sharc-data/sharc-data.github.io/6e20dfe400a4da33aa9b671b29154dd4ce14dec4/data/sharc1-official.zip": (
        "sha256:72dca3f4f3ba73b1d796b40e952a80d53cd2011ef90b2168b8bcaa818f5edd1e"
    )
}
# Luigi runs these first, so that bad input is refused before any training.
CHECKS_INPUT = 100


class DownloadSharc(Stage):
    """ShARC's official files, into sharc/."""

    files = Setting(lambda _: _SHARC)

    def build(self, out: Path) -> Facts:
        from pipelines.formats.download import download

        for url, checksum in self.files.items():
            download(url, checksum, out / "sharc", "--data")
        return {}


class ListRuleFiles(Stage):
    """Dialogue logs may name rule files, and those are inputs too."""

    priority = CHECKS_INPUT
    columns = option("columns")
    forced_format = Setting(lambda stage: _forced_format(stage.options))
    formats = Input(lambda stage: format_code(stage.forced_format))

    @Input
    def logs(self) -> list[Path]:
        return _logs(self.options)

    def build(self, out: Path) -> Facts:
        from pipelines.steps.ingest.rule_files import list_rule_files

        return list_rule_files(out, self.logs, self.columns, self.forced_format)


class IngestSharc(Stage):
    """The data's files, into utterances/ and rules/. Documents give rule_texts/ and rules/."""

    priority = CHECKS_INPUT
    columns = option("columns")
    forced_format = Setting(lambda stage: _forced_format(stage.options))
    formats = Input(lambda stage: format_code(stage.forced_format))
    skip_invalid = option("skip_invalid")

    def needs(self) -> Sequence[type[Stage]]:
        data = self.options["data"]
        if data == "sharc":
            return [DownloadSharc]
        return [ListRuleFiles] if _logs(self.options) else []

    @Setting
    def is_sample(self) -> bool:
        return self.options["data"] == "sample"

    @Setting
    def is_documents(self) -> bool:
        return _is_documents(self.options)

    def passes_through(self) -> None:
        if "labeler" in self.options and self.is_documents:
            raise ClausewiseError(
                f"{self.root} holds documents but no dialogues, and this task labels dialogues. Add a log whose "
                "'rule_file' names the documents, or run SegmentRules, which needs none."
            )

    @property
    def root(self) -> Path | None:
        """The file or folder that --data stands for. The sample has none."""
        data = self.options["data"]
        return None if self.is_sample else self.product(DownloadSharc, "sharc") if data == "sharc" else Path(data)

    @Input
    def files(self) -> list[Path]:
        find = find_documents if self.is_documents else find_data_files
        return find(self.root, self.forced_format) if self.root else [SAMPLE / "trees.json"]

    @Input
    def document_names(self) -> str | None:
        return source_names(self.root, self.forced_format) if self.root and self.is_documents else None

    @Input
    def splits_of_folders(self) -> str:
        return folder_splits(self.files, self.root)

    @Input
    def rule_files(self) -> dict[str, Path]:
        logs = _logs(self.options)
        if not logs:
            return {}
        named = enumerate(zip(logs, read_json(self.product(ListRuleFiles, "rule_files.json")), strict=False), 1)
        files = {f"{name} of log {number}": log.parent / name for number, (log, names) in named for name in names}
        return {name: path for name, path in files.items() if path.is_file()}

    def build(self, out: Path) -> Facts:
        from pipelines.steps.ingest.documents import ingest_documents
        from pipelines.steps.ingest.utterances import ingest

        if self.root and self.is_documents:
            return ingest_documents(out, self.root, self.forced_format)
        return ingest(out, self.files, self.columns, self.skip_invalid, self.is_sample, self.forced_format, self.root)


class HoldOutDev(Stage):
    """The utterances that later stages read: with a dev split made from train, if the command needs one."""

    priority = CHECKS_INPUT
    utterances = product(IngestSharc, "utterances")

    def needs(self) -> Sequence[type[Stage]]:
        return [IngestSharc]

    def passes_through(self) -> type[Stage] | None:
        splits, asked_for = self.outcome(IngestSharc)["facts"]["utterances"], self.options.get("split")
        if asked_for == "test" and "test" not in splits:
            raise ClausewiseError(
                "The data has no test split. Add a file or folder with `test` in its name, or leave out --split."
            )
        return None if asked_for == "dev" and "dev" not in splits else IngestSharc

    def build(self, out: Path) -> Facts:
        from pipelines.steps.ingest.hold_out import hold_out_dev

        return hold_out_dev(out, self.utterances)


def _forced_format(options: Mapping[str, Any]) -> str | None:
    """The value of --format, which is about the user's files, not the sample or the download."""
    return None if options["data"] in ("sample", "sharc") else options.get("format")


def _is_documents(options: Mapping[str, Any]) -> bool:
    is_users = options["data"] not in ("sample", "sharc")
    return is_users and holds_only_documents(Path(options["data"]), _forced_format(options))


def _logs(options: Mapping[str, Any]) -> list[Path]:
    """The data's files that may be dialogue logs. A zip holds its own rule files, so it is none."""
    if options["data"] in ("sample", "sharc") or _is_documents(options):
        return []
    forced = _forced_format(options)
    try:
        files = [file for file in find_data_files(Path(options["data"]), forced) if suffix_of(file.name) != ".zip"]
    except ClausewiseError:  # The stage that reads the path reports it. Luigi is only scheduling.
        return []
    return [file for file in files if (entry := format_of(file.name, forced)) and entry.rows in ("turns", "either")]
