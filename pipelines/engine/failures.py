"""Turns what went wrong into one readable message."""

import contextlib
import errno
import functools
import logging
import subprocess
import sys
from pathlib import Path

from clausewise.errors import ClausewiseError
from pipelines.engine.store.runs import Run

_DISK_FULL = ("No space left on device", "database or disk is full", "Disk quota exceeded", "File too large")
# Remembered here too, since a full disk may refuse the note in run.json.
_failed: set[Run] = set()


class RunAlreadyFailed(ClausewiseError):
    """Stops the stages that Luigi would go on with, so that one failure gives one message, at once."""


def explain(error: BaseException, store: Path) -> ClausewiseError | None:
    """A message for a fault of the input or the machine; None for a bug, which keeps its traceback."""
    if isinstance(error, ClausewiseError):
        return error
    cause: BaseException | None = error
    while cause:
        # Arrow, SQLite, safetensors and torch each wrap the system's error in their own.
        if (
            any(words in str(cause) for words in _DISK_FULL)
            or getattr(cause, "sqlite_errorname", "") == "SQLITE_IOERR_WRITE"
        ):
            return ClausewiseError(
                f"The disk is full ({cause}). Free space for {store}, for example with `clausewise gc`, and run the "
                "command again."
            )
        cause = cause.__cause__ or cause.__context__
    if isinstance(error, OSError):
        path = None if error.filename is None else Path(error.filename)
        is_ours = path is not None and (store.is_relative_to(path) or path.is_relative_to(store))
        if is_ours and error.errno in (errno.EROFS, errno.EACCES, errno.EPERM, errno.EEXIST, errno.ENOTDIR):
            return ClausewiseError(f"The store {store} is read-only or is not a folder ({error}). Pass another --out.")
        return ClausewiseError(str(error))
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
        return ClausewiseError(
            "Out of memory. In training, raise the network's accumulation or lower its batch size; for FlowDelta, "
            "lower --flow-batch-tokens."
        )
    return None


@functools.cache
def check_loads(library: str) -> None:
    """Import a library in a process of its own, where its OpenMP cannot meet torch's."""
    tried = subprocess.run([sys.executable, "-P", "-c", f"import {library}"], capture_output=True, text=True)
    if tried.returncode:
        cause = next((line for line in reversed(tried.stderr.splitlines()) if "Error" in line), "it crashed")
        raise ClausewiseError(
            f"This command needs {library}, which does not load ({cause.replace('Error: ', 'Error, ')}). It needs "
            "OpenMP: run `brew install libomp` on macOS, or `apt install libgomp1` on Debian and Ubuntu."
        )


def has_failed(run: Run) -> bool:
    return any(each in _failed or each.description.get("status") == "failed" for each in _with_sweep(run))


def _with_sweep(run: Run | None) -> list[Run]:
    """A cell's failure is its sweep's, so that the other cells stop too."""
    return list(filter(None, (run, run and run.sweep)))


def report_failure(run: Run | None, message: str) -> None:
    if run and has_failed(run):
        return
    print(f"\nError: {message}", file=sys.stderr)
    for failed_run in _with_sweep(run):
        _failed.add(failed_run)
        with contextlib.suppress(OSError):
            failed_run.finish(error=message)


def is_unexplained(record: logging.LogRecord) -> bool:
    """A filter for Luigi's log, which would repeat our messages with a traceback."""
    if record.exc_info:
        return not isinstance(record.exc_info[1], ClausewiseError)
    return "clausewise.errors.ClausewiseError" not in record.getMessage()
