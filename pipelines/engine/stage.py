"""The base of every cached stage. A stage declares what it reads and how it builds; this class does the rest."""

import ctypes
import functools
import gc
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar

import luigi

from clausewise.answer_file import AnswerFile
from clausewise.errors import ClausewiseError
from clausewise.networks.hub import TINY, pinned_name
from clausewise.plugins import Plugin
from clausewise.settings import Job
from clausewise.source_code import method_code, module_code, our_code_behind
from pipelines.engine.cluster import Runner
from pipelines.engine.failures import RunAlreadyFailed, check_loads, explain, has_failed, report_failure
from pipelines.engine.luigi_defaults import set_up_worker
from pipelines.engine.progress import announce_build
from pipelines.engine.reads import Content, Input, Setting, option
from pipelines.engine.store.cache import Cache, Recipe
from pipelines.engine.store.runs import Run
from pipelines.engine.store.sharing import borrow, lend

Facts = dict[str, Any]
"""What a stage counted, for `run.json`. Its `notes` are sentences for the command's summary."""

_CHANGE_NO_WEIGHT = ("checkpoint_seconds", "beams")
_imported: dict[str, str] = {}
"""The digest that each of our modules had when a stage of this process first ran it."""


class Stage(luigi.Task):
    """Calls `build`, unless its output is cached under the key of its settings, inputs and code.

    A subclass declares its settings and inputs as attributes (see `reads.py`), and `build` reads only those. Its code
    is `build` and the modules of ours that `build` uses. `build` imports them itself, so that a cached run does not.
    """

    task_namespace = "stage"
    run_folder = luigi.Parameter()
    checkpoints: Path
    """A folder for `build` that outlives a failure or a kill."""
    fragile_imports: ClassVar[Sequence[str]] = ()
    """Libraries of `build` that can be installed and still not load. They are tried before any training starts."""
    is_shared: ClassVar[bool] = False
    """Whether all of a user's stores share its output."""

    def needs(self) -> Sequence[type["Stage"]]:
        """The stages that must run first."""
        return []

    def build(self, out: Path) -> Facts:
        """Write the stage's files into the empty folder `out`."""
        raise NotImplementedError

    def settings(self) -> dict[str, Any]:
        """The values that are part of the key."""
        return Setting.values_of(self)

    def inputs(self) -> dict[str, Content]:
        """The files and plug-ins whose content is part of the key."""
        contents: dict[str, Content] = {}
        for name, value in Input.values_of(self).items():
            contents |= value if isinstance(value, dict) else {name: value}
        return contents

    @property
    def device(self) -> str:
        """The torch device. It says how to work rather than what to make, so it is not part of the key."""
        return self.options.get("device", "auto")

    @property
    def runner(self) -> Runner:
        """Where Beam runs the shards. It is not part of the key."""
        return Runner(self.options["runner"], self.options["dask_workers"])

    def remembered(self, file: Path, compute: Callable[[Path], Any]) -> Any:
        """The JSON value that `compute` gives for a file. It is computed again only when the file has changed."""
        return _cache(self.current_run.folder).digests.remember(file, compute)

    def reading_file(self, bears_on_them: Callable[[str], bool]) -> AnswerFile:
        """For `build`: a file for results by text. It lasts while the code, and the settings and inputs chosen, do."""
        recipe = self._building
        chosen = {name: value for name, value in (recipe.settings | recipe.inputs).items() if bears_on_them(name)}
        return AnswerFile.of(self.current_run.store / "readings", "Readings", [recipe.code, chosen])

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
        set_up_worker()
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
            facts, reason, rescued = cache.facts(recipe), None, None
            if facts is None and (rescued := cache.rescue(cache.entries / recipe.address)):
                facts = cache.facts(recipe)  # It is whole again, if files were only added.
            if facts is None and self.is_shared:
                facts = borrow(cache, recipe)
            if facts is None:
                reason = announce_build(run, cache, recipe)
                facts = cache.build(recipe, functools.partial(self._build, cache, recipe))
                if self.is_shared:
                    lend(cache, recipe, facts)
        run.keep_recipe(recipe)
        cache.digests.save()
        run.publish(cache.entries / recipe.address)
        details = {"seconds": round(time.monotonic() - started, 2), "reason": reason, "inputs": recipe.inputs}
        details |= {"rescued": rescued} if rescued else {}
        run.record(task, recipe.address, "built" if reason else "cached", **details, facts=facts)

    def _build(self, cache: Cache, recipe: Recipe, out: Path, checkpoints: Path) -> Facts:
        _check_imported(recipe.code)
        self.checkpoints, self._building = checkpoints, recipe
        facts = self.build(out)
        _free_memory()
        _check_imported(self._code(cache))
        changed = [name for name, digest in self._digests(cache).items() if digest != recipe.inputs.get(name)]
        if changed:
            raise ClausewiseError(f"The input {changed[0]!r} changed while it was being read. Run the command again.")
        return facts

    def _recipe(self, cache: Cache) -> Recipe:
        return Recipe(type(self).__name__, self.settings(), self._code(cache), self._digests(cache))

    def _code(self, cache: Cache) -> dict[str, str]:
        build = type(self).build.__code__
        code = method_code(Path(build.co_filename).resolve(), build.co_qualname, cache.digests.remember)
        for plugin in self.inputs().values():
            if isinstance(plugin, Plugin):
                code |= our_code_behind(plugin.module, cache.digests.remember)
        return code

    def _digests(self, cache: Cache) -> dict[str, str]:
        digests: dict[str, str] = {}
        for name, item in self.inputs().items():
            if isinstance(item, Plugin):
                digests[name] = str(item)
                modules = {} if item.is_built_in else module_code(item.module, cache.digests.remember)
                digests |= {f"{item.name} in {module.path}": digest for module, digest in modules.items()}
                for number, file in enumerate(item.files, 1):
                    digests[f"file {number} of {item.name} ({file.name})"] = cache.digests.content(file)
            elif item is not None:
                digests[name] = item if isinstance(item, str) else cache.digests.content(item)
        return digests


class TrainingStage(Stage):
    """A stage that trains the network whose options begin with `network`."""

    network: ClassVar[str]
    seed = option("seed")

    @property
    def hyperparameters(self) -> dict[str, Any]:
        """The network's options, without their prefix. Those that can change a weight are part of the key."""
        prefix = f"{self.network}_"
        return {name.removeprefix(prefix): value for name, value in self.options.items() if name.startswith(prefix)}

    def settings(self) -> dict[str, Any]:
        weighty = {name: value for name, value in self.hyperparameters.items() if name not in _CHANGE_NO_WEIGHT}
        return super().settings() | weighty

    def _build(self, cache: Cache, recipe: Recipe, out: Path, checkpoints: Path) -> Facts:
        for library in self.current_run.description["fragile_imports"]:
            check_loads(library)
        return super()._build(cache, recipe, out, checkpoints)

    @Input
    def model(self) -> Content:
        """The pretrained model that training starts from."""
        return model_content(self.hyperparameters.get("model", TINY))

    @property
    def job(self) -> Job:
        """How and where to train."""
        return Job(self.seed, self.device, self.checkpoints)


def model_content(name: str) -> Content:
    """What stands for a pretrained model in a key: its folder, or its name and revision."""
    return Path(name) if name != TINY and Path(name).is_dir() else pinned_name(name)


@functools.lru_cache(maxsize=1)
def _cache(run_folder: Path) -> Cache:
    return Cache(Run(run_folder).store)


def _free_memory() -> None:
    """Stages share a process, so a model that one has loaded would otherwise stay for the rest of the run."""
    if text_models := sys.modules.get("clausewise.networks.text_models"):
        text_models.forget_models()
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # glibc keeps what was freed, unless it is asked.
        trim(0)


def _check_imported(code: dict[str, str]) -> None:
    """Python would go on running the old code, and its output would be cached under the new code's key."""
    for path, digest in code.items():
        if _imported.setdefault(path, digest) != digest:
            raise ClausewiseError(f"{path} was edited after it was imported. Run again, in a new Python process.")
