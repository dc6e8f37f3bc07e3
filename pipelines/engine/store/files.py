"""File operations that a kill or a second process cannot leave half done."""

import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from clausewise.errors import ClausewiseError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path that becomes `path` once the block has written it."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, content: Any) -> None:
    with replacing(path) as partial:
        partial.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    """The file's content, or None if it is absent or damaged."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None


def link(path: Path, target: Path) -> None:
    """Point `path` at `target` by a relative link, so that the store can be moved."""
    with replacing(path) as partial:
        partial.symlink_to(os.path.relpath(target, path.parent))


def lock(path: Path, *, shared: bool = False, wait: bool = True) -> IO[bytes]:
    """An open file that holds a lock until it is closed or its process dies. Raises BlockingIOError unless `wait`."""
    fcntl, file = _fcntl(), path.open("ab")
    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
    except BaseException:
        file.close()
        raise
    return file


def is_locked(path: Path) -> bool:
    """Whether a process holds this file's lock."""
    fcntl = _fcntl()
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True
    return False


def _fcntl() -> Any:
    try:
        import fcntl
    except ImportError:
        raise ClausewiseError(
            "A store needs file locks and symbolic links, which Windows lacks. Run Clausewise inside WSL, the Windows "
            "Subsystem for Linux: `wsl --install` sets it up."
        ) from None
    return fcntl
