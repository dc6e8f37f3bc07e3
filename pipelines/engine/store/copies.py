"""Gives a store its links back after a copy that lost them, as `cp -rL` and most zip tools do."""

import filecmp
import re
import shutil
import sys
from pathlib import Path

from clausewise.errors import ClausewiseError
from pipelines.engine.store.files import link, read_json
from pipelines.engine.store.rescue import files_under, move_aside
from pipelines.engine.store.runs import SHEETS, Run, list_runs, store_lock
from pipelines.formats.discovery import STORE_MARKER

# Some tools unpack a link as a small file that holds its target.
_LINK_TARGET = re.compile(rb"(runs/)?\d{8}-\d{6}-[0-9a-f]{4}|\.\./\.\./cache/\w+-[0-9a-f]{20}/[^/\n]+")


def restore_links(store: Path) -> None:
    """Turn copies of what the store holds back into links. A file that a person has changed or added is kept."""
    if (store / "latest").is_symlink() or not (store / STORE_MARKER).exists():
        return
    with store_lock(store, shared=False):
        runs = [run for run in list_runs(store) if run.status != "running"]
        aliases: dict[Path, Run] = {}
        for run in runs:
            for name, original in run.published().items():
                _relink_output(run.folder / name, original)
            if run.status == "succeeded" and not run.sweep:
                aliases |= dict.fromkeys(aliases_of(store, run.description["settings"]["name"]), run)
        by_id = {run.id: run for run in runs}
        for alias, newest in aliases.items():
            _relink_alias(alias, by_id.get(_copied_run_id(alias), newest))


def aliases_of(store: Path, name: str | None) -> list[Path]:
    """The links that move to a run of this name when it succeeds. `latest` is last, since it shows a whole store."""
    return [*([store / "runs" / name] if name else []), store / "latest"]


def check_aliases(store: Path, name: str | None) -> None:
    """Refuse, before any work, a run whose links would replace something of the user's."""
    for alias in aliases_of(store, name):
        if alias.exists() and not alias.is_symlink():
            advice = "another --out" if alias.name == "latest" else "another --name"
            raise ClausewiseError(
                f"{alias} is not the store's, and this run would replace it. Move it, or pass {advice}."
            )


def _relink_output(copy: Path, original: Path) -> None:
    if copy.is_symlink():
        return
    if _is_lost_link(copy) or not _differing(copy, original):
        _replace_by_link(copy, original)


def _relink_alias(alias: Path, run: Run) -> None:
    if alias.is_symlink():
        return
    if _copied_run_id(alias) == run.id:
        changed = []
        for file in _differing(alias, run.folder):
            in_run = run.folder / file.name
            is_free = not in_run.exists() or (file.name in SHEETS and not run.has_edited(file.name))
            if file.parent == alias and is_free:
                file.replace(in_run)  # So it stays at the path where it was saved.
            else:
                changed.append(file)
        if changed:
            print(move_aside(run.store, alias, changed), file=sys.stderr)
    elif not _is_lost_link(alias):
        return
    _replace_by_link(alias, run.folder)


def _copied_run_id(alias: Path) -> str:
    description = read_json(alias / "run.json")
    return str(description.get("id")) if isinstance(description, dict) else ""


def _is_lost_link(path: Path) -> bool:
    """Whether it is absent, an empty folder, or a file that holds only a link's target."""
    if path.is_file():
        return path.stat().st_size < 200 and bool(_LINK_TARGET.fullmatch(path.read_bytes()))
    return not any(files_under(path))


def _differing(copy: Path, original: Path) -> list[Path]:
    """The files of `copy` that `original` does not have, byte for byte."""
    pairs = [(copy, original)] if copy.is_file() else [(f, original / f.relative_to(copy)) for f in files_under(copy)]
    return [file for file, twin in pairs if not (file.is_file() and twin.is_file() and filecmp.cmp(file, twin, False))]


def _replace_by_link(path: Path, target: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    link(path, target)
