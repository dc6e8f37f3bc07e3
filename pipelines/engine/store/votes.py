"""The answers of users' labeling functions, in one SQLite file under votes/ for each version of each function."""

import contextlib
import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from clausewise.errors import ClausewiseError
from clausewise.plugins import Plugin
from pipelines.engine.store.digests import digest_of

Result = TypeVar("Result")

_FILE_NAME = re.compile(r"Votes-[0-9a-f]{20}\.sqlite")
_APPLICATION_ID = b"ClWs"
"""SQLite keeps this at byte 68 of a file, where it says whose the file is."""
_WAIT_SECONDS = 120


@dataclass(frozen=True)
class StoredFunctions(Plugin):
    """A user's labeling functions, and the store that keeps their answers."""

    store: Path = Path()


class VoteFile:
    """The answers of the function whose code and files hash to `key`. Any number of processes may share it."""

    def __init__(self, store: Path, key: str) -> None:
        self.path = store / "votes" / f"Votes-{key[:20]}.sqlite"

    def read(self, cases: Iterable[str]) -> dict[str, Any]:
        """Return the answer to each of the `cases` that has one, unaltered since it was written."""
        query, wanted = "SELECT answer, digest FROM answers WHERE id = ?", list(cases)
        rows = self._use(lambda database: [database.execute(query, [case]).fetchone() for case in wanted])
        return {
            case: json.loads(row[0])
            for case, row in zip(wanted, rows, strict=True)
            if row and row[1] == _digest(case, row[0])
        }

    def write(self, answers: Mapping[str, Any]) -> None:
        """Add JSON `answers`, by case: all of them, or after a kill, none."""
        rows = [(case, text := json.dumps(answer), _digest(case, text)) for case, answer in answers.items()]
        self._use(lambda database: database.executemany("REPLACE INTO answers VALUES (?, ?, ?)", rows))

    def _use(self, work: Callable[[sqlite3.Connection], Result], may_start_again: bool = True) -> Result:
        self.path.parent.mkdir(exist_ok=True)
        try:
            # A connection for each use, since neither a forked worker nor another thread may share one.
            with contextlib.closing(sqlite3.connect(self.path, _WAIT_SECONDS)) as database, database:
                database.text_factory = lambda text: text.decode(errors="replace")
                # The journal undoes a killed write. Syncing guards only against a power cut.
                database.execute("PRAGMA synchronous = OFF")
                if not database.execute("PRAGMA application_id").fetchone()[0]:
                    database.execute(f"PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)}")
                database.execute("CREATE TABLE IF NOT EXISTS answers (id PRIMARY KEY, answer, digest) WITHOUT ROWID")
                return work(database)
        except sqlite3.DatabaseError as error:
            is_damaged = error.sqlite_errorname in ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
            if not (is_damaged and may_start_again):
                raise ClausewiseError(f"The cached votes in {self.path} cannot be used: {error}.") from error
        self.path.unlink(missing_ok=True)
        return self._use(work, may_start_again=False)


def vote_files(store: Path) -> list[Path]:
    """The files in a store's votes/ that it wrote, with any journal that a kill left."""
    files = []
    for path in sorted(store.glob("votes/*")):
        if _FILE_NAME.fullmatch(path.name) and path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                header = file.read(72)
            if not header or header[68:] == _APPLICATION_ID:
                files += [path, *path.parent.glob(f"{path.name}-journal")]
    return files


def _digest(case: str, answer: Any) -> str:
    return digest_of([case, str(answer)])[:16]
