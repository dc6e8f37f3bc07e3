"""The base of every cached stage. A stage declares what it reads; this class does the rest."""

import functools
import importlib
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import luigi

from clausewise.errors import ClausewiseError
from clausewise.hub import TINY, model_folder
from pipelines.plugins import Plugin
from pipelines.store.cache import Cache, Recipe
from pipelines.store.code import own_code, user_code
from pipelines.store.runs import Run
from pipelines.tasks.failures import RunAlreadyFailed, explain, has_failed, report_failure

Input = Path | list[Path] | Plugin | None

_CHANGE_NO_WEIGHT = ("checkpoint_seconds", "beams")
_imported: dict[str, str] = {}
"""The digest that each of our modules had when a stage of this process first ran it."""


class Stage(luigi.Task):
    """Calls `build(out, **settings, **inputs, **context)` in the module `worker`, unless that call is cached."""

    task_namespace = "stage"
    run_folder = luigi.Parameter()
    worker: ClassVar[str]

    def needs(self) -> Sequence[type["Stage"]]:
        return []

    def settings(self) -> dict[str, Any]:
        """Values that are passed on, and are part of the key."""
        return {}

    def keyed_settings(self) -> dict[str, Any]:
        return self.settings()

    def inputs(self) -> dict[str, Input]:
        """Files and functions that are passed on, and whose content is part of the key."""
        return {}

    def context(self, checkpoints: Path) -> dict[str, Any]:
        """Values that are passed on, and say how to work rather than what to make."""
        return {}

    def watched(self) -> dict[str, Path | list[Path] | str]:
        """Files and revisions that are part of the key, and that the worker finds by itself."""
        return {}

    def passes_through(self) -> type["Stage"] | None:
        """The upstream stage whose output already is this one's, if there turns out to be nothing to do."""
        return None

    @property
    def current_run(self) -> Run:
        return Run(Path(self.run_folder))

    @functools.cached_property
    def options(self) -> dict[str, Any]:
        return self.current_run.description["settings"]

    def outcome(self, stage: type["Stage"]) -> dict[str, Any]:
        record = self.current_run.stage(stage.__name__)
        if record is None:
            raise ClausewiseError(f"{self.run_folder} was removed while it was running.")
        return record

    def product(self, stage: type["Stage"], name: str) -> Path:
        """A file or folder that an upstream stage made in this run."""
        return self.current_run.store / "cache" / self.outcome(stage)["address"] / name

    def requires(self) -> list["Stage"]:
        return [stage(self.run_folder) for stage in self.needs()]

    def complete(self) -> bool:
        # A key needs the content of upstream outputs, so the cache is asked in `run`, once they exist.
        record = self.current_run.stage(type(self).__name__)
        return record is not None and record["status"] != "started"

    def is_current(self) -> bool:
        """Whether this stage and all upstream would give what they gave in this run."""
        if not all(stage.is_current() for stage in self.requires()):
            return False
        if self.passes_through():
            return True
        cache = Cache(self.current_run.store)
        recipe = self._recipe(cache)
        return recipe.address == self.outcome(type(self))["address"] and cache.facts(recipe) is not None

    def take_if_cached(self) -> bool:
        """Run this stage and those upstream, if none of them has to be built."""
        if self.complete():
            return True
        if not all(stage.take_if_cached() for stage in self.requires()):
            return False
        cache = _cache(self.current_run.folder)
        try:
            if not self.passes_through() and cache.facts(self._recipe(cache)) is None:
                return False
        except (ClausewiseError, OSError):
            return False  # `run` meets the same fault, and reports it.
        self.run()
        return True

    def run(self) -> None:
        if has_failed(self.current_run):
            raise RunAlreadyFailed
        _exit_with_parent()
        try:
            if upstream := self.passes_through():
                self.current_run.record(type(self).__name__, self.outcome(upstream)["address"], "skipped")
            else:
                self._resolve()
        except Exception as error:
            failure = explain(error, self.current_run.store)
            report_failure(self.current_run, f"{type(self).__name__}: {failure or repr(error)}")
            raise failure or error from error.__cause__

    def _resolve(self) -> None:
        started, run, task = time.monotonic(), self.current_run, type(self).__name__
        cache = _cache(run.folder)
        recipe = self._recipe(cache)
        run.record(task, recipe.address, "started")
        with cache.locked(recipe):
            facts, reason = cache.facts(recipe), None
            if facts is None:
                reason = cache.reason_to_build(recipe)
                print(f"{task}: building ({reason})", file=sys.stderr)
                facts = cache.build(recipe, functools.partial(self._build, cache, recipe))
        cache.note_use(recipe)
        cache.digests.save()
        run.publish(cache.entries / recipe.address)
        details = {"seconds": round(time.monotonic() - started, 2), "reason": reason, "inputs": recipe.inputs}
        run.record(task, recipe.address, "built" if reason else "cached", **details, facts=facts)

    def _build(self, cache: Cache, recipe: Recipe, out: Path, checkpoints: Path) -> dict[str, Any]:
        _check_imported(recipe.code)
        worker = importlib.import_module(self.worker)
        facts = worker.build(out, **self.settings(), **self.inputs(), **self.context(checkpoints))
        _check_imported(own_code(self.worker, cache.digests))
        changed = [name for name, digest in self._digests(cache).items() if digest != recipe.inputs.get(name)]
        if changed:
            raise ClausewiseError(f"The input {changed[0]!r} changed while it was being read. Run the command again.")
        return facts

    def _recipe(self, cache: Cache) -> Recipe:
        code = own_code(self.worker, cache.digests)
        return Recipe(type(self).__name__, self.keyed_settings(), code, self._digests(cache))

    def _digests(self, cache: Cache) -> dict[str, str]:
        found: dict[str, str] = {}
        for name, item in {**self.inputs(), **self.watched()}.items():
            if isinstance(item, Plugin):
                code = user_code(item.file, item.root, cache.digests)
                found |= {f"{item.name} in {file}": digest for file, digest in code.items()}
            elif item is not None:
                found[name] = item if isinstance(item, str) else cache.digests.content(item)
        return found


class TrainingStage(Stage):
    """A stage that trains the network whose options begin with `network`."""

    network: ClassVar[str]

    def hyperparameters(self) -> dict[str, Any]:
        prefix = f"{self.network}_"
        return {name.removeprefix(prefix): value for name, value in self.options.items() if name.startswith(prefix)}

    def settings(self) -> dict[str, Any]:
        return {"settings": self.hyperparameters(), "seed": self.options["seed"]}

    def keyed_settings(self) -> dict[str, Any]:
        weighty = {name: value for name, value in self.hyperparameters().items() if name not in _CHANGE_NO_WEIGHT}
        return {**self.settings(), "settings": weighty}

    def context(self, checkpoints: Path) -> dict[str, Any]:
        return {"device": self.options["device"], "checkpoints": checkpoints}

    def watched(self) -> dict[str, Path | list[Path] | str]:
        name = self.hyperparameters().get("model", TINY)
        if name == TINY:
            return {}
        return {"model": Path(name) if Path(name).is_dir() else f"{name}@{model_folder(name).name}"}


@functools.lru_cache(maxsize=1)
def _cache(run_folder: Path) -> Cache:
    return Cache(Run(run_folder).store)


def _check_imported(code: dict[str, str]) -> None:
    """Python would go on running the old code, and its output would be cached under the new code's key."""
    for path, digest in code.items():
        if _imported.setdefault(path, digest) != digest:
            raise ClausewiseError(f"{path} was edited after it was imported. Run again, in a new Python process.")


def _exit_with_parent() -> None:
    """With --workers, each stage is a child process, which `kill -9` of the command would leave running."""
    if parent := multiprocessing.parent_process():

        def wait() -> None:
            parent.join()
            os._exit(1)

        threading.Thread(target=wait, daemon=True).start()
