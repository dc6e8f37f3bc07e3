"""What the stages that download a data set have in common."""

from pathlib import Path
from typing import ClassVar

from pipelines.engine.reads import Setting
from pipelines.engine.stage import Facts, Stage

GITHUB = "https://raw.githubusercontent.com"


class Download(Stage):
    """A stage that fetches its `files`, which are checksums by address, into `folder`."""

    files: Setting[dict[str, str]]
    folder: ClassVar[str]
    local_option: ClassVar[str] = "--data"
    """The option that takes a local copy instead."""

    def build(self, out: Path) -> Facts:
        from pipelines.formats.download import download

        for url, checksum in self.files.items():
            download(url, checksum, out / self.folder, self.local_option)
        return {}
