"""A run: the folder of links to everything that one command needed."""

import filecmp
import getpass
import platform
import re
import secrets
import shutil
import time
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import IO, Any, Self

from clausewise.errors import ClausewiseError, shorten
from pipelines.engine.store.cache import Recipe
from pipelines.engine.store.files import is_locked, link, lock, read_json, replacing, write_json
from pipelines.formats.discovery import STORE_MARKER

_RUN_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]{4}")
_LIBRARIES = "clausewise luigi apache-beam pyarrow pandas nltk rapidfuzz torch transformers lightgbm spacy"
SHEETS = {
    "review.csv": "ReviewLabels",
    "scenarios.csv": "ReviewLabels",
    "replies.csv": "ReadReplies",
    "rulebook.yaml": "DraftRules",
}
"""The files that people type into, each with the stage that writes it."""
_IF_COPIED = (
    "If the store was copied without its links, copy it again with `cp -a` or `tar`. Or move `latest` and the named "
    "runs out of the copy, and run your command again there: what is in its cache/ is not rebuilt."
)


def check_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w .+=@,-]{0,99}", name) or _RUN_ID.fullmatch(name) or name == "latest":
        raise ClausewiseError(f"--name {shorten(name)} cannot name a folder of runs/. Use letters, digits, - and _.")


@dataclass(frozen=True)
class Run:
    folder: Path

    @classmethod
    def start(
        cls, store: Path, task: str, settings: dict[str, Any], sweep: "Run | None" = None
    ) -> tuple[Self, IO[bytes]]:
        """A new run, and the lock that shows it to be in progress for as long as it is open."""
        now = datetime.now(UTC)
        for part in ("runs", "cache", "work", "locks"):
            (store / part).mkdir(parents=True, exist_ok=True)
        with store_lock(store, shared=True):
            # A sweep opens many runs in one second.
            while (folder := store / "runs" / f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}").exists():
                continue
            run = cls(folder)
            (run.folder / ".stages").mkdir(parents=True)
            held = lock(run.folder / ".lock")
            description = {"id": run.id, "task": task, "user": _user(), "started": now.isoformat(), "status": "running"}
            description |= {"sweep": sweep.id} if sweep else {}
            write_json(run.folder / "run.json", {**description, "settings": settings, "versions": _versions()})
        return run, held

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def store(self) -> Path:
        return self.folder.parents[1]

    @property
    def description(self) -> dict[str, Any]:
        return read_json(self.folder / "run.json") or {}

    @property
    def sweep(self) -> "Run | None":
        """The run of PaperTables that this one is a cell of."""
        identity = self.description.get("sweep")
        return Run(self.folder.with_name(identity)) if identity else None

    @property
    def status(self) -> str:
        """`running`, `succeeded`, `failed`, or `stopped` if its process was killed."""
        status = self.description.get("status", "running")
        return "stopped" if status == "running" and not is_locked(self.folder / ".lock") else status

    def stage(self, task: str) -> dict[str, Any] | None:
        return read_json(self.folder / ".stages" / f"{task}.json")

    def facts(self, task: str) -> dict[str, Any]:
        """What a stage counted; nothing, unless it has finished."""
        return (self.stage(task) or {}).get("facts", {})

    def stages(self) -> list[dict[str, Any]]:
        records = [read_json(path) for path in (self.folder / ".stages").glob("*.json")]
        return sorted(filter(None, records), key=lambda record: record["time"])

    def record(self, task: str, address: str, status: str, **details: Any) -> None:
        """Say how a stage stands. From its first record on, `gc` leaves its entry alone."""
        record = {"task": task, "status": status, "address": address, "time": time.time(), **details}
        with store_lock(self.store, shared=True):
            write_json(self.folder / ".stages" / f"{task}.json", record)

    def note(self, **facts: Any) -> None:
        """Add to `run.json`."""
        write_json(self.folder / "run.json", {**self.description, **facts})

    def keep_recipe(self, recipe: Recipe) -> None:
        """Note what a stage was made from, so that a later run can say what has changed."""
        write_json(self.folder / ".stages" / f"{recipe.task}.recipe", asdict(recipe))

    def recipe(self, task: str) -> dict[str, Any] | None:
        """What `keep_recipe` noted."""
        return read_json(self.folder / ".stages" / f"{task}.recipe")

    def publish(self, entry: Path) -> None:
        """Show a cache entry's files in the run's folder."""
        for sheet in (sheet for sheet in SHEETS if (entry / sheet).exists()):
            # People type into this file, so it is the run's own and no rebuild can overwrite it.
            with replacing(self.folder / sheet) as partial:
                shutil.copyfile(entry / sheet, partial)
        for item in _linked_items(entry):
            link(self.folder / item.name, item)

    def check_whole(self) -> None:
        """Raise `ClausewiseError` if a folder of the run is empty or gone, as some tools leave a copied link."""
        entries = [self.store / "cache" / s["address"] for s in self.stages() if s["status"] in ("built", "cached")]
        for item in (item for entry in entries for item in _linked_items(entry)):
            if any(item.glob("*")) and not any((self.folder / item.name).glob("*")):
                raise ClausewiseError(f"{self.folder / item.name} should be a link to {item}. {_IF_COPIED}")

    def has_edited(self, sheet: str) -> bool:
        """Whether the run's copy of one of `SHEETS` differs from the one that the store wrote."""
        review, record = self.folder / sheet, self.stage(SHEETS[sheet])
        if not review.is_file():
            return False
        written = self.store / "cache" / record["address"] / sheet if record else None
        return not (written and written.is_file() and filecmp.cmp(review, written, shallow=False))

    def finish(self, error: str | None = None) -> None:
        stages = [stage for stage in self.stages() if stage["status"] in ("built", "cached")]
        metrics: dict[str, Any] = {}
        for stage in stages:
            metrics |= read_json(self.store / "cache" / stage["address"] / "metrics.json") or {}
        if metrics:
            write_json(self.folder / "metrics.json", metrics)
        outcome = {"status": "failed", "error": error} if error else {"status": "succeeded"}
        description = {**self.description, **outcome, "stages": stages}
        with store_lock(self.store, shared=True):
            write_json(self.folder / "run.json", description)
            if not error and not self.sweep:  # A cell is only a part of its command.
                for alias in _aliases(self.store, description["settings"]["name"]):
                    link(alias, self.folder)


def _aliases(store: Path, name: str | None) -> list[Path]:
    """The links that move to a run of this name when it succeeds."""
    return [*([store / "runs" / name] if name else []), store / "latest"]


def check_aliases(store: Path, name: str | None) -> None:
    """Refuse, before any work, a run whose links would replace something of the user's."""
    for alias in _aliases(store, name):
        if alias.exists() and not alias.is_symlink():
            option = "--out" if alias.name == "latest" else "--name"
            advice = f" {_IF_COPIED}" if (store / STORE_MARKER).exists() else ""
            raise ClausewiseError(
                f"{alias} is not the store's, and this run would replace it. Move it, or pass another {option}.{advice}"
            )


def check_names(store: Path) -> None:
    """Raise `ClausewiseError` if the links that name the store's runs are lost."""
    runs = list_runs(store)
    if not (store / "latest").is_symlink() and any(run.status == "succeeded" and not run.sweep for run in runs):
        raise ClausewiseError(f"{store / 'latest'} should be a link to a run. {_IF_COPIED}")


def _linked_items(entry: Path) -> list[Path]:
    return [item for item in entry.glob("[!.]*") if item.name not in (*SHEETS, "metrics.json")]


def store_lock(store: Path, shared: bool) -> IO[bytes]:
    """Runs share this lock while they claim something; `gc` takes it alone."""
    return lock(store / STORE_MARKER, shared=shared)


def list_runs(store: Path) -> list[Run]:
    """Oldest first."""
    if not (store / STORE_MARKER).exists():
        raise ClausewiseError(f"{store} is not a Clausewise store. Pass the --out of your luigi commands.")
    runs = [Run(path) for path in store.glob("runs/*") if _RUN_ID.fullmatch(path.name) and path.is_dir()]
    return sorted(runs, key=lambda run: (run.description.get("started", ""), run.id))


def run_names(store: Path) -> dict[str, str]:
    """The id behind each name, `latest` among them."""
    links = [*sorted(store.glob("runs/*")), store / "latest"]
    return {path.name: path.readlink().name for path in links if path.is_symlink() and not path.name.startswith(".")}


def find_run(store: Path, name: str) -> Run:
    """By name, by id or by the start of an id."""
    runs = list_runs(store)
    wanted = run_names(store).get(name, name)
    matches = [run for run in runs if run.id.startswith(wanted)]
    if len(matches) != 1:
        check_names(store)
        problem = "Several runs start with" if matches else "There is no run"
        raise ClausewiseError(f"{problem} {shorten(name)} in {store}. `clausewise runs` lists them.")
    return matches[0]


def _user() -> str | None:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return None


def _versions() -> dict[str, str | None]:
    def version(name: str) -> str | None:
        try:
            return metadata.version(name)
        except metadata.PackageNotFoundError:
            return None

    return {"python": platform.python_version(), **{name: version(name) for name in _LIBRARIES.split()}}
