"""Stages that bring data in."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from clausewise.clashes import ROOT
from clausewise.errors import ClausewiseError
from clausewise.networks.hub import fetch_model
from clausewise.plugins import Plugin
from labeling.records import FOR_THE_MODEL
from labeling.semantic_models import HEADS_FOLDER
from pipelines.engine.reads import Content, Input, Setting, option, product
from pipelines.engine.stage import Facts, Stage, model_content
from pipelines.engine.store.files import read_json
from pipelines.formats.correction_files import correction_files
from pipelines.formats.discovery import suffix_of
from pipelines.formats.documents.finding import find_documents, holds_only_documents, source_names
from pipelines.formats.registry import find_data_files, find_rulebooks, format_code, format_of
from pipelines.formats.splits import folder_splits
from pipelines.formats.transcripts.scanning import mentions_rule_file
from pipelines.steps.download import GITHUB, Download
from pipelines.steps.retrieve.tasks import retrieval_model_content

SAMPLE = Path(__file__).parents[2] / "sample"
_SHARC = {
    f"{GITHUB}/sharc-data/sharc-data.github.io/6e20dfe400a4da33aa9b671b29154dd4ce14dec4/data/sharc1-official.zip": (
        "sha256:72dca3f4f3ba73b1d796b40e952a80d53cd2011ef90b2168b8bcaa818f5edd1e"
    )
}
# Luigi runs these first, so that bad input is refused before any training.
CHECKS_INPUT = 100


class DownloadSharc(Download):
    """ShARC's official files, into sharc/."""

    files = Setting(lambda _: _SHARC)
    folder = "sharc"


class ListRuleFiles(Stage):
    """Dialogue logs and transcripts may name rule files, and those are inputs too."""

    priority = CHECKS_INPUT
    columns = option("columns")
    forced_format = Setting(lambda stage: _forced_format(stage.options))
    formats = Input(lambda stage: format_code(stage.forced_format))

    @Input
    def logs(self) -> list[Path]:
        return _logs(self)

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
        return [ListRuleFiles] if _logs(self) else []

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
                "'rule_file' names the documents, or a rulebook from DraftRules. SegmentRules needs neither."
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
        logs = _logs(self)
        if not logs:
            return {}
        named = enumerate(zip(logs, read_json(self.product(ListRuleFiles, "rule_files.json")), strict=False), 1)
        files = {f"{name} of log {number}": log.parent / name for number, (log, names) in named for name in names}
        return {name: path for name, path in files.items() if path.is_file()}

    @Setting
    def min_match(self) -> float | None:
        return self.options["min_match"] if self.options["rules"] else None

    @property
    def _rules_and_model(self) -> tuple[Path, str]:
        return Path(self.options["rules"]), self.options["retrieval_model"]

    @Input
    def rules(self) -> dict[str, Content]:
        """What --rules searches, and with which model."""
        if not self.options["rules"]:
            return {}
        path = Path(self.options["rules"])
        documents: dict[str, Content] = {"--rules": find_documents(path), "names in --rules": source_names(path)}
        return {**documents, "retrieval model": retrieval_model_content(self)}

    @Input
    def search(self) -> Plugin | None:
        """The search's code, which is in the key only where it runs."""
        return Plugin.find("pipelines.steps.retrieve.finder:RuleFinder", [ROOT]) if self.options["rules"] else None

    def build(self, out: Path) -> Facts:
        from pipelines.steps.ingest.documents import ingest_documents
        from pipelines.steps.ingest.utterances import ingest

        if self.root and self.is_documents:
            return ingest_documents(out, self.root, self.forced_format)
        finder = self.search.load()(*self._rules_and_model, self.min_match, self.device) if self.search else None
        return ingest(
            out, self.files, self.columns, self.skip_invalid, self.is_sample, self.forced_format, self.root, finder
        )


class ReadReplies(Stage):
    """The utterances with their replies settled, and replies.csv. Data that says only Yes and No passes through."""

    priority = CHECKS_INPUT
    utterances = product(IngestSharc, "utterances")
    rules = product(IngestSharc, "rules")

    def needs(self) -> Sequence[type[Stage]]:
        return [IngestSharc]

    def passes_through(self) -> type[Stage] | None:
        return None if self._readings or self.sheets else IngestSharc

    @property
    def _readings(self) -> list[str]:
        return self.outcome(IngestSharc)["facts"].get("readings", [])

    @Input
    def sheets(self) -> dict[str, Path]:
        """--replies, and the files of --corrections that set replies."""
        file, corrections = self.options.get("replies"), self.options.get("corrections")
        if file and not Path(file).is_file():
            raise ClausewiseError(f"--replies {file} is not a file.")
        files = [Path(file)] if file else []
        if corrections:
            from pipelines.formats.reply_sheet import has_replies  # Here, since most runs have no corrections.

            others = [path for path in correction_files(Path(corrections), "corrections") if path not in files]
            files += [path for path in others if self.remembered(path, has_replies)]
        return {f"replies {number}": path for number, path in enumerate(files, 1)}

    @classmethod
    def written_sheet(cls, stage: Stage) -> Path | None:
        """This stage's `replies.csv`, if it wrote one."""
        file = stage.product(cls, "replies.csv")
        return file if file.exists() else None

    @property
    def _model_name(self) -> str | None:
        """The model is looked for only if some reply needs it."""
        name = self.options["reply_model"]
        return name if name != "none" and FOR_THE_MODEL.intersection(self._readings) else None

    @Input
    def model(self) -> Content:
        if not (name := self._model_name):
            return None
        fetch_model(name, "To read replies by their plain words and numbers alone, pass --reply-model none.")
        return model_content(name)

    @Input
    def heads(self) -> Content:
        return HEADS_FOLDER if self._model_name else None

    def build(self, out: Path) -> Facts:
        from pipelines.steps.ingest.replies import settle_replies

        return settle_replies(out, self.utterances, self.rules, [*self.sheets.values()], self._model_name, self.device)


class HoldOutDev(Stage):
    """The utterances that later stages read: with a dev split made from train, if the command needs one."""

    priority = CHECKS_INPUT
    utterances = product(ReadReplies, "utterances")

    def needs(self) -> Sequence[type[Stage]]:
        return [ReadReplies]

    def passes_through(self) -> type[Stage] | None:
        splits, asked_for = self.outcome(IngestSharc)["facts"]["utterances"], self.options.get("split")
        if asked_for == "test" and "test" not in splits:
            raise ClausewiseError(
                "The data has no test split. Add a file or folder with `test` in its name, or leave out --split."
            )
        return None if asked_for == "dev" and "dev" not in splits else ReadReplies

    def build(self, out: Path) -> Facts:
        from pipelines.steps.ingest.hold_out import hold_out_dev

        return hold_out_dev(out, self.utterances)


def _forced_format(options: Mapping[str, Any]) -> str | None:
    """The value of --format, which is about the user's files, not the sample or the download."""
    return None if options["data"] in ("sample", "sharc") else options.get("format")


def _is_documents(options: Mapping[str, Any]) -> bool:
    is_users = options["data"] not in ("sample", "sharc")
    if not (is_users and holds_only_documents(Path(options["data"]), _forced_format(options))):
        return False
    # A rulebook that is kept beside its documents gives the dialogues, where a task needs some.
    return "labeler" not in options or bool(_forced_format(options)) or not find_rulebooks(Path(options["data"]))


def rulebook_quotes(stage: Stage) -> Path | None:
    """Where the quotes of the data's rulebooks stand, if it has any."""
    file = stage.product(IngestSharc, "quotes.json")
    return file if file.exists() else None


def _logs(stage: Stage) -> list[Path]:
    """The data's files that may name rule files. A zip holds its own rule files, so it is none."""
    options = stage.options
    if options["data"] in ("sample", "sharc") or _is_documents(options):
        return []
    forced = _forced_format(options)
    try:
        files = [file for file in find_data_files(Path(options["data"]), forced) if suffix_of(file.name) != ".zip"]
    except ClausewiseError:  # The stage that reads the path reports it. Luigi is only scheduling.
        return []

    def may_name_rule_files(file: Path) -> bool:
        entry = format_of(file.name, forced)
        if entry and entry.rows == "records":  # Only transcripts do, and parsing ShARC twice would be slow.
            return "rule_file" in options["columns"] or stage.remembered(file, mentions_rule_file)
        return bool(entry and entry.rows in ("turns", "either"))

    return list(filter(may_name_rule_files, files))
