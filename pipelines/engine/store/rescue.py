"""Moves a person's files out of the way where the store would otherwise delete them."""

import os
import secrets
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path


def files_under(folder: Path) -> Iterator[Path]:
    """Every file and link under a folder, hidden ones too. No link is followed."""
    for root, folders, names in os.walk(folder):
        yield from (Path(root, name) for name in names)
        yield from (Path(root, name) for name in folders if Path(root, name).is_symlink())


def move_aside(store: Path, folder: Path, files: Sequence[Path]) -> str:
    """Move these files of `folder` into a new folder of `rescued/`, and return a sentence that says so."""
    refuge = store / "rescued" / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}-{folder.name}"
    names = sorted(file.relative_to(folder) for file in files)
    for name in names:
        (refuge / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).rename(refuge / name)
    listed = ", ".join(map(str, names[:3])) + (f" and {len(names) - 3:,} more" if names[3:] else "")
    return f"Moved aside, since the store did not write it or it has been changed: {listed}. It is now in {refuge}."
