"""Frees the disk that no kept run needs."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from pipelines.engine.store.runs import REVIEW, Run, list_runs, run_names


class Garbage(NamedTuple):
    runs: list[Path]
    outputs: list[Path]
    """Cached outputs, and the checkpoints of unfinished ones."""
    locks: list[Path]
    edited: list[Run]
    """Runs that are kept only because a person has written in them."""

    @property
    def size(self) -> int:
        files = (path for folder in [*self.runs, *self.outputs] for path in folder.rglob("*"))
        return sum(path.lstat().st_size for path in files if not path.is_dir())

    def remove(self) -> None:
        for folder in [*self.runs, *self.outputs]:
            shutil.rmtree(folder)
        for path in self.locks:
            path.unlink()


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
        return [path for path in sorted((store / part).glob("[!.]*")) if path.name not in addresses]

    return Garbage(
        [run.folder for run in runs if run not in kept], unused("cache") + unused("work"), unused("locks"), edited
    )


def _paths_in_options(runs: Iterable[Run]) -> set[Path]:
    """A run may be reading an older run's segmenter, units or review.csv."""
    values = [value for run in runs for value in run.description.get("settings", {}).values() if isinstance(value, str)]
    return {path for value in values for path in (Path(value).resolve(), Path(value).parent.resolve())}


def _holds_a_persons_work(run: Run) -> bool:
    for path in run.folder.glob("[!.]*"):
        if path.name == REVIEW:
            made = [run.store / "cache" / stage["address"] / REVIEW for stage in run.stages()]
            if not any(file.is_file() and file.read_bytes() == path.read_bytes() for file in made):
                return True
        elif not path.is_symlink() and path.name not in ("run.json", "metrics.json"):
            return True
    return False
