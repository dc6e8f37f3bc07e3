"""Content hashes of files, remembered so that a cached run reads none of them again."""

import contextlib
import hashlib
import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pipelines.engine.store.files import write_json

# File times tick coarsely, so a file this young could still change without its times changing.
_SETTLED_NANOSECONDS = 50_000_000


def digest_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Digests:
    """Remembers what was computed from each file under its inode, size, mtime and ctime."""

    def __init__(self, memory: Path | None) -> None:
        self._memory, self._changed = memory, False
        self._known: dict[str, Any] = {}
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads(memory.read_bytes() if memory else "{}")
            if stored["check"] == digest_of(stored["known"]):
                self._known = stored["known"]

    def remember(self, path: Path, compute: Callable[[Path], Any]) -> Any:
        status = path.stat()
        name = f"{compute.__name__}:{path}"
        stamp = [status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        if name in self._known and self._known[name][0] == stamp:
            return self._known[name][1]
        is_settled = time.time_ns() - status.st_ctime_ns > _SETTLED_NANOSECONDS
        value = compute(path)
        if is_settled:
            self._known[name], self._changed = [stamp, value], True
        return value

    def file(self, path: Path) -> str:
        return self.remember(path, _hash_file)

    def tree(self, folder: Path) -> dict[str, str]:
        """The digest of each file under a folder, without dot-files."""
        digests = {}
        for root, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if not name.startswith(".")]
            for path in (Path(root, name) for name in names if not name.startswith(".")):
                digests[path.relative_to(folder).as_posix()] = self.file(path)
        return digests

    def content(self, item: Path | list[Path]) -> str:
        """One digest for a file, a folder or a list of files. Listed files' names count, since they can set a split."""
        if isinstance(item, list):
            return digest_of([[path.name, self.file(path)] for path in item])
        return digest_of(self.tree(item)) if item.is_dir() else self.file(item)

    def save(self) -> None:
        if self._changed and self._memory:
            known = {name: item for name, item in self._known.items() if Path(name.partition(":")[2]).exists()}
            write_json(self._memory, {"known": known, "check": digest_of(known)})
            self._changed = False
