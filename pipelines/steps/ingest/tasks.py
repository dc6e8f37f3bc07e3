"""Stages that bring data in."""

from collections.abc import Sequence
from pathlib import Path

from clausewise.errors import ClausewiseError
from pipelines.engine.reads import Input, Setting, option, product
from pipelines.engine.stage import Facts, Stage
from pipelines.engine.store.files import read_json
from pipelines.formats.discovery import DATA_SUFFIXES, SHEET_SUFFIXES, find_files, suffix_of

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

    @Input
    def logs(self) -> list[Path]:
        return _logs(self.options["data"])

    def build(self, out: Path) -> Facts:
        from pipelines.steps.ingest.rule_files import list_rule_files

        return list_rule_files(out, self.logs, self.columns)


class IngestSharc(Stage):
    """The data's files, into utterances/ and rules/."""

    priority = CHECKS_INPUT
    columns = option("columns")
    skip_invalid = option("skip_invalid")

    def needs(self) -> Sequence[type[Stage]]:
        data = self.options["data"]
        if data == "sharc":
            return [DownloadSharc]
        return [ListRuleFiles] if _logs(data) else []

    @Setting
    def is_sample(self) -> bool:
        return self.options["data"] == "sample"

    @Input
    def files(self) -> list[Path]:
        data = self.options["data"]
        if data == "sample":
            return [SAMPLE / "trees.json"]
        return find_files(self.product(DownloadSharc, "sharc") if data == "sharc" else Path(data), DATA_SUFFIXES)

    @Input
    def rule_files(self) -> dict[str, Path]:
        logs = _logs(self.options["data"])
        if not logs:
            return {}
        named = enumerate(zip(logs, read_json(self.product(ListRuleFiles, "rule_files.json")), strict=False), 1)
        files = {f"{name} of log {number}": log.parent / name for number, (log, names) in named for name in names}
        return {name: path for name, path in files.items() if path.is_file()}

    def build(self, out: Path) -> Facts:
        from pipelines.steps.ingest.utterances import ingest

        return ingest(out, self.files, self.columns, self.skip_invalid, self.is_sample)


class HoldOutDev(Stage):
    """The utterances that later stages read: with a dev split made from train, if the command needs one."""

    priority = CHECKS_INPUT
    utterances = product(IngestSharc, "utterances")

    def needs(self) -> Sequence[type[Stage]]:
        return [IngestSharc]

    def passes_through(self) -> type[Stage] | None:
        splits, wanted = self.outcome(IngestSharc)["facts"]["utterances"], self.options.get("split")
        if wanted == "test" and "test" not in splits:
            raise ClausewiseError(
                "The data has no test split. Add a file with `test` in its name, or leave out --split."
            )
        return None if wanted == "dev" and "dev" not in splits else IngestSharc

    def build(self, out: Path) -> Facts:
        from pipelines.steps.ingest.hold_out import hold_out_dev

        return hold_out_dev(out, self.utterances)


def _logs(data: str) -> list[Path]:
    # A path that is wrong is reported by the stage that reads it, not while Luigi schedules.
    if data in ("sample", "sharc"):
        return []
    try:
        return [file for file in find_files(Path(data), DATA_SUFFIXES) if suffix_of(file.name) in SHEET_SUFFIXES]
    except ClausewiseError:
        return []
