"""Answers that were costly to get, kept in one SQLite file."""

import contextlib
import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

from clausewise.errors import ClausewiseError

Case = TypeVar("Case")
Result = TypeVar("Result")
Keep = Callable[[Iterable[tuple[Any, Any]]], None]
"""Takes some cases, each with its answer."""

APPLICATION_ID = b"ClWs"
"""SQLite keeps this at byte 68 of a file, where it says whose the file is."""
_WAIT_SECONDS = 120


class AnswerFile:
    """JSON answers by key, at `path`. Any number of threads and processes may share it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def of(cls, folder: Path, kind: str, identity: Any) -> Self:
        """Return the file in `folder` for one model or function. `identity` has all that can change an answer."""
        return cls(folder / f"{kind}-{_key(identity)[:20]}.sqlite")

    def read(self, keys: Sequence[str]) -> dict[str, Any]:
        """Return the answer under each of the `keys` that has one, unaltered since it was written."""
        query = "SELECT answer, digest FROM answers WHERE id = ?"
        rows = self._use(lambda database: [database.execute(query, [key]).fetchone() for key in keys])
        return {
            key: json.loads(row[0])
            for key, row in zip(keys, rows, strict=True)
            if row and row[1] == _digest(key, row[0])
        }

    def write(self, answers: Mapping[str, Any]) -> None:
        """Add JSON `answers`, by key: all of them, or after a kill, none."""
        rows = [(key, text := json.dumps(answer), _digest(key, text)) for key, answer in answers.items()]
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
    if not file:
        return work_out(list(cases)) if cases else []
    return recalled_in_parts(file, cases, lambda new, keep: keep(zip(new, work_out(new), strict=True)))


def recalled_in_parts(
    file: AnswerFile | None,
    cases: Sequence[Case],
    work_out: Callable[[list[Case], Keep], None],
    is_usable: Callable[[Case, Any], bool] = lambda case, answer: True,
) -> list[Any]:
    """As `recalled`, but `work_out` hands its answers to a `Keep` as they come, so that a failure or kill loses none.

    Any thread may do so. An answer is stored, and a stored one is taken, only if it `is_usable` for its case.
    """
    keys = list(map(_key, cases))
    stored = file.read(keys) if file and keys else {}
    answers = {
        key: stored[key]
        for key, case in zip(keys, cases, strict=True)
        if key in stored and is_usable(case, stored[key])
    }

    def keep(answered: Iterable[tuple[Case, Any]]) -> None:
        new = [(_key(case), answer, is_usable(case, answer)) for case, answer in answered]
        if file:
            file.write({key: answer for key, answer, usable in new if usable})
        answers.update((key, answer) for key, answer, _ in new)

    if missing := {key: case for key, case in zip(keys, cases, strict=True) if key not in answers}:
        work_out(list(missing.values()), keep)
    return [answers[key] for key in keys]


def _key(case: Any) -> str:
    """Users have paid for the chat replies that are stored under these keys, so they must never change."""
    text = case if isinstance(case, str) else json.dumps(case, sort_keys=True)
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def _digest(key: str, answer: Any) -> str:
    return hashlib.sha256(json.dumps([key, str(answer)]).encode()).hexdigest()[:16]
