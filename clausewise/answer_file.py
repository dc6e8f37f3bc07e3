"""Answers that were costly to get, kept in one SQLite file."""

import contextlib
import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from clausewise.errors import ClausewiseError

Case = TypeVar("Case")
Result = TypeVar("Result")

APPLICATION_ID = b"ClWs"
"""SQLite keeps this at byte 68 of a file, where it says whose the file is."""
_WAIT_SECONDS = 120


class AnswerFile:
    """JSON answers by key, at `path`. Any number of threads and processes may share it."""

    def __init__(self, path: Path) -> None:
        self.path = path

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
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            # A connection for each use, since neither a forked worker nor another thread may share one.
            with contextlib.closing(sqlite3.connect(self.path, _WAIT_SECONDS)) as database, database:
                database.text_factory = lambda text: text.decode(errors="replace")
                # The journal undoes a killed write. Syncing guards only against a power cut.
                database.execute("PRAGMA synchronous = OFF")
                if not database.execute("PRAGMA application_id").fetchone()[0]:
                    database.execute(f"PRAGMA application_id = {int.from_bytes(APPLICATION_ID)}")
                database.execute("CREATE TABLE IF NOT EXISTS answers (id PRIMARY KEY, answer, digest) WITHOUT ROWID")
                return work(database)
        except sqlite3.DatabaseError as error:
            is_damaged = error.sqlite_errorname in ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
            if not (is_damaged and may_start_again):
                raise ClausewiseError(f"The cached answers in {self.path} cannot be used: {error}.") from error
        self.path.unlink(missing_ok=True)
        return self._use(work, may_start_again=False)


def recalled(file: AnswerFile | None, cases: Sequence[Case], work_out: Callable[[list[Case]], list[Any]]) -> list[Any]:
    """Return each case's answer. `work_out` gets only those that `file` lacks. Cases and answers must suit JSON."""
    if not (file and cases):
        return work_out(list(cases)) if cases else []
    keys = [hashlib.sha256(json.dumps(case).encode()).hexdigest()[:32] for case in cases]
    answers = file.read(keys)
    if missing := {key: case for key, case in zip(keys, cases, strict=True) if key not in answers}:
        file.write(new := dict(zip(missing, work_out(list(missing.values())), strict=True)))
        answers |= new
    return [answers[key] for key in keys]


def _digest(case: str, answer: Any) -> str:
    return hashlib.sha256(json.dumps([case, str(answer)]).encode()).hexdigest()[:16]
