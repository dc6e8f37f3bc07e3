"""Stage outputs, each stored under the hash of all that it was made from."""

import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pipelines.engine.store.digests import Digests, digest_of
from pipelines.engine.store.files import lock, read_json, write_json
from pipelines.engine.store.rescue import files_under, move_aside

MANIFEST = ".manifest.json"
ADDRESS = re.compile(r"[A-Z]\w*-[0-9a-f]{20}")
"""The name of all that the store writes into cache/, work/ and locks/."""
_HIDDEN_OUTPUTS = (MANIFEST, ".sample.json")


@dataclass(frozen=True)
class Recipe:
    """All that a stage's output depends on. `code` and `inputs` hold digests."""

    task: str
    settings: dict[str, Any]
    code: dict[str, str]
    inputs: dict[str, str]

    @property
    def address(self) -> str:
        return f"{self.task}-{digest_of(asdict(self))[:20]}"

    def changes_since(self, earlier: dict[str, Any]) -> list[str]:
        changes = []
        for kind, part in (("setting", "settings"), ("input", "inputs"), ("code", "code")):
            after, before = getattr(self, part), earlier.get(part, {})
            names = sorted(name for name in after.keys() | before.keys() if after.get(name) != before.get(name))
            if names:
                changes.append(f"{kind} {', '.join(names[:3])}{' and more' if names[3:] else ''}")
        return changes


class Cache:
    """The outputs in a store's cache/, each with a manifest of its files."""

    def __init__(self, store: Path) -> None:
        self.store = store
        self.entries, self.work, self.locks = store / "cache", store / "work", store / "locks"
        self.digests = Digests(store / ".digests.json")

    def facts(self, recipe: Recipe) -> dict[str, Any] | None:
        """What the stage reported when it was built, or None unless its output is there and unaltered."""
        entry = self.entries / recipe.address
        manifest = read_json(entry / MANIFEST)
        if not isinstance(manifest, dict):
            return None
        try:
            is_whole = manifest.get("check") == digest_of([self.digests.tree(entry), manifest.get("facts")])
        except FileNotFoundError:
            return None
        return manifest["facts"] if is_whole else None

    def foreign_files(self, entry: Path) -> list[Path]:
        """The files in an entry that were added or changed since it was built; all, if there is no telling."""
        manifest = read_json(entry / MANIFEST)
        manifest = manifest if isinstance(manifest, dict) else {}
        files = {file.relative_to(entry).as_posix(): file for file in files_under(entry)}
        plain = (name for name, file in files.items() if not file.is_symlink() and "/." not in f"/{name}")
        present = {name: self.digests.file(files[name]) for name in plain}
        written = manifest.get("files", present)  # Older manifests have only the hash of this list.
        if manifest.get("check") != digest_of([written, manifest.get("facts")]):
            written = {}
        unchanged = {name for name, digest in present.items() if written.get(name) == digest}
        return [file for name, file in files.items() if name not in unchanged and name not in _HIDDEN_OUTPUTS]

    def rescue(self, entry: Path) -> str | None:
        """Move an entry's foreign files aside, and say where. Call it before the entry is replaced or removed."""
        if foreign := self.foreign_files(entry):
            print(note := move_aside(self.store, entry, foreign), file=sys.stderr)
            return note
        return None

    @contextmanager
    def locked(self, recipe: Recipe) -> Iterator[None]:
        """Only one process builds an entry. Another waits, and then finds it cached."""
        path = self.locks / recipe.address
        try:
            held = lock(path, wait=False)
        except BlockingIOError:
            print(f"{recipe.task}: waiting for another run that is building it", file=sys.stderr)
            held = lock(path)
        with held:
            yield

    def build(self, recipe: Recipe, make: Callable[[Path, Path], dict[str, Any]]) -> dict[str, Any]:
        """Call `make(out, checkpoints)` and rename `out` into place. Checkpoints outlive a failure."""
        work, entry = self.work / recipe.address, self.entries / recipe.address
        out, discarded = work / "out", work / "discarded"
        for folder in (out, discarded):
            shutil.rmtree(folder, ignore_errors=True)
        out.mkdir(parents=True)
        try:
            facts = make(out, work / "checkpoints")
            files = self.digests.tree(out)
            write_json(out / MANIFEST, {"facts": facts, "files": files, "check": digest_of([files, facts])})
        except BaseException:
            shutil.rmtree(out if (work / "checkpoints").exists() else work, ignore_errors=True)
            raise
        if entry.exists():
            self.rescue(entry)
            entry.rename(discarded)
        out.rename(entry)
        shutil.rmtree(work)
        return facts
