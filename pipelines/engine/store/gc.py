"""Frees the disk that no kept run needs."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from pipelines.engine.store.cache import ADDRESS, MANIFEST, Cache
from pipelines.engine.store.runs import SHEETS, Run, list_runs, run_names
from pipelines.engine.store.votes import vote_files

_WORK = {"out", "checkpoints", "discarded"}
_RUN_FILES = {"run.json", "metrics.json", *SHEETS, ".stages", ".lock", ".DS_Store"}


class Garbage(NamedTuple):
    """What `gc` would remove: only what the store wrote."""

    store: Path
    runs: list[Path]
    outputs: list[Path]
    """Cached outputs, and the checkpoints of unfinished ones."""
    locks: list[Path]
    edited: list[Run]
    """Runs that are kept only because a person has written in them."""
    votes: list[Path]
    """The files of labeling functions' answers."""

    @property
    def size(self) -> int:
        files = (path for folder in [*self.runs, *self.outputs] for path in folder.rglob("*"))
        return sum(path.lstat().st_size for path in [*files, *self.votes] if not path.is_dir())

    def remove(self) -> None:
        """Files that a person saved or changed in a cached output are moved aside first."""
        cache = Cache(self.store)
        for folder in self.outputs:
            if folder.parent == cache.entries:
                cache.rescue(folder)
        for folder in [*self.runs, *self.outputs]:
            shutil.rmtree(folder)
        for path in [*self.locks, *self.votes]:
            path.unlink(missing_ok=True)


def find_garbage(store: Path, keep: int) -> Garbage:
    """Call it, and `remove`, under the store's exclusive lock."""
    runs, named = list_runs(store), set(run_names(store).values())
    running = [run for run in runs if run.status == "running"]
    read = _paths_in_options(running)
    commands = [run for run in runs if run.sweep is None]
    kept = {*running, *commands[max(0, len(commands) - keep) :], *(run for run in runs if run.id in named)}
    kept |= {run for run in runs if run.sweep in kept}
    kept |= {run for run in runs if any(path.is_relative_to(run.folder.resolve()) for path in read)}
    edited = [run for run in runs if run not in kept and _holds_a_persons_work(run)]
    kept.update(edited)
    addresses = {stage["address"] for run in kept for stage in run.stages()}
    addresses |= {part for path in read for part in path.parts}

    def unused(part: str) -> list[Path]:
        paths = (path for path in sorted(store.glob(f"{part}/*")) if not path.is_symlink())
        return [path for path in paths if ADDRESS.fullmatch(path.name) and path.name not in addresses]

    # The store may share a project's folder, where cache/, work/ and runs/ hold the user's files too.
    entries = [path for path in unused("cache") if (path / MANIFEST).exists()]
    unfinished = [path for path in unused("work") if path.is_dir() and {p.name for p in path.iterdir()} <= _WORK]
    locks = [path for path in unused("locks") if path.is_file() and not path.stat().st_size]
    old_runs = [run.folder for run in runs if run not in kept]
    return Garbage(store, old_runs, entries + unfinished, locks, edited, _unused_votes(store, kept))


def _unused_votes(store: Path, kept: Iterable[Run]) -> list[Path]:
    used: set[str] = set()
    for run in kept:
        facts = run.facts("AlignQuestions")
        if not facts and run.status != "succeeded" and run.description.get("settings", {}).get("functions"):
            return []  # It has not got far enough to say which are its own.
        used.update(facts.get("votes", ()))
        for task in ("SegmentRules", "AlignQuestions", "LabelScenarios"):
            used.add(run.facts(task).get("readings") or "")
    return [file for file in vote_files(store) if file.name.removesuffix("-journal") not in used]


def _paths_in_options(runs: Iterable[Run]) -> set[Path]:
    """A run may be reading an older run's segmenter, units or review.csv."""
    values = [value for run in runs for value in run.description.get("settings", {}).values() if isinstance(value, str)]
    return {path for value in values for path in (Path(value).resolve(), Path(value).parent.resolve())}


def _holds_a_persons_work(run: Run) -> bool:
    def is_ours(path: Path) -> bool:
        if path.is_symlink():
            return path.readlink().parts[:3] == ("..", "..", "cache")
        return path.name in _RUN_FILES or path.match(".*.partial")

    is_run = (run.folder / ".stages").is_dir()
    return not is_run or any(map(run.has_edited, SHEETS)) or not all(map(is_ours, run.folder.iterdir()))
