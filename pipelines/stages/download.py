"""Stage: a public data set's files."""

from pathlib import Path
from typing import Any

from pipelines.formats.download import download


def build(out: Path, name: str, files: dict[str, str], option: str) -> dict[str, Any]:
    for url, checksum in files.items():
        download(url, checksum, out / name, option)
    return {}
