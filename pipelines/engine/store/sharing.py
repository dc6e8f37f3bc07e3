"""Outputs that all of a user's stores share, under the same key. A cache folder that cannot be used is done without."""

import contextlib
import shutil
import sys
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from clausewise.user_cache import user_cache
from pipelines.engine.store.cache import ADDRESS, Cache, Recipe

_KEPT = 3
"""The outputs that were used last. No `gc` comes here, and each may be hundreds of megabytes."""


def borrow(cache: Cache, recipe: Recipe) -> dict[str, Any] | None:
    """Copy the shared output for `recipe` into `cache`, if there is one and it is whole, and return its facts."""
    shared = _shared_cache()
    with contextlib.suppress(OSError, ClausewiseError):
        if (facts := shared.facts(recipe)) is not None:
            _copy(shared, cache, recipe, facts)
            print(f"{recipe.task}: copied from {shared.store}", file=sys.stderr)
            with contextlib.suppress(OSError):
                (shared.entries / recipe.address).touch()
            return facts
    return None


def lend(cache: Cache, recipe: Recipe, facts: dict[str, Any]) -> None:
    """Share the output that `cache` has just built."""
    shared = _shared_cache()
    with contextlib.suppress(OSError, ClausewiseError):
        for folder in (shared.entries, shared.locks):
            folder.mkdir(parents=True, exist_ok=True)
        with shared.locked(recipe):
            shutil.rmtree(shared.entries / recipe.address, ignore_errors=True)
            _copy(cache, shared, recipe, facts)
        entries = [entry for entry in shared.entries.iterdir() if ADDRESS.fullmatch(entry.name)]
        for entry in sorted(entries, key=lambda entry: entry.stat().st_mtime)[:-_KEPT]:
            shutil.rmtree(entry)


def _shared_cache() -> Cache:
    return Cache(user_cache() / "stages")


def _copy(source: Cache, target: Cache, recipe: Recipe, facts: dict[str, Any]) -> None:
    entry = source.entries / recipe.address

    def make(out: Path, checkpoints: Path) -> dict[str, Any]:
        # Not their modes: those are the other store's.
        for name in (written := source.digests.tree(entry)):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(entry / name, out / name)
        if source.facts(recipe) is None or target.digests.tree(out) != written:
            raise ClausewiseError(f"{entry} changed while it was being copied.")
        return facts

    target.build(recipe, make)
