"""Stage outputs, each stored under the hash of all that it was made from."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pipelines.engine.store.digests import Digests, digest_of
from pipelines.engine.store.files import lock, read_json, write_json

MANIFEST = ".manifest.json"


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
    def __init__(self, store: Path) -> None:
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
            write_json(out / MANIFEST, {"facts": facts, "check": digest_of([self.digests.tree(out), facts])})
        except BaseException:
            shutil.rmtree(out if (work / "checkpoints").exists() else work, ignore_errors=True)
            raise
        if entry.exists():
            entry.rename(discarded)
        out.rename(entry)
        shutil.rmtree(work)
        return facts
