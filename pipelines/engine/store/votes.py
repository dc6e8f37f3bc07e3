"""Answers that outlive a rebuild: those of users' labeling functions in votes/, and models' in readings/.

Each version of a function or model has its own SQLite file.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from clausewise.answer_file import APPLICATION_ID
from clausewise.plugins import Plugin

_FILE_NAME = re.compile(r"(Votes|Readings)-[0-9a-f]{20}\.sqlite")


@dataclass(frozen=True)
class StoredFunctions(Plugin):
    """A user's labeling functions, and the store that keeps their answers."""

    store: Path = Path()


def vote_files(store: Path) -> list[Path]:
    """The files in a store's votes/ and readings/ that it wrote, with any journal that a kill left."""
    files = []
    for path in sorted([*store.glob("votes/*"), *store.glob("readings/*")]):
        if _FILE_NAME.fullmatch(path.name) and path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                header = file.read(72)
            if not header or header[68:] == APPLICATION_ID:
                files += [path, *path.parent.glob(f"{path.name}-journal")]
    return files
