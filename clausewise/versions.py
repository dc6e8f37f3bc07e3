"""The format version of what users store: tables, segmenters and bundles."""

import json
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError

FORMAT_VERSION = 1
TABLE_VERSION_KEY = b"clausewise_format_version"
"""Where a Parquet file's metadata holds its format version."""
DESCRIPTION_FILE = "clausewise.json"


def check_version(version: int, path: Path) -> None:
    """Raise `ClausewiseError` if `path`, stored in format `version`, is newer than this release reads."""
    if version > FORMAT_VERSION:
        raise ClausewiseError(
            f"{path} has format version {version}, and this release reads up to {FORMAT_VERSION}. Upgrade Clausewise."
        )


def write_description(folder: Path, kind: str, **content: Any) -> None:
    """Record in `folder` that it holds a `kind`, with the format version and any JSON `content`."""
    folder.mkdir(parents=True, exist_ok=True)
    description = {"format_version": FORMAT_VERSION, "kind": kind, **content}
    (folder / DESCRIPTION_FILE).write_text(json.dumps(description, indent=2, sort_keys=True), encoding="utf-8")


def read_description(folder: Path, kind: str) -> dict[str, Any]:
    """Return what `write_description` stored. Raise `ClausewiseError` unless `folder` holds a readable `kind`."""
    path = folder / DESCRIPTION_FILE
    try:
        description = json.loads(path.read_bytes())
        version, stored_kind = int(description["format_version"]), description["kind"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ClausewiseError(f"{folder} is not a Clausewise {kind}: it has no readable {DESCRIPTION_FILE}.") from error
    check_version(version, folder)
    if stored_kind != kind:
        raise ClausewiseError(f"{folder} holds a {stored_kind}, not a {kind}.")
    return description
