"""Keeps track of the files in a run's folder that people have typed into, while `latest` moves on."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from pipelines.engine.store.digests import Digests
from pipelines.engine.store.runs import SHEETS, Run, list_runs
from pipelines.formats.correction_files import correction_files
from pipelines.formats.discovery import STORE_MARKER

_OPTIONS = {"replies.csv": "replies", "rulebook.yaml": "rulebook"}


def pin_review(options: dict[str, Any], name: str) -> str:
    """The file that the option `name` means, by a path that later runs do not move.

    A person fills in `latest/review.csv`, and another run moves `latest` on. That path then names a blank sheet,
    which is refused with the place of theirs.
    """
    file = Path(options[name])
    if file.parent.name != "latest" or not (file.parent.parent / STORE_MARKER).exists():
        return str(file)
    latest = Run(file.parent.resolve())
    was_passed = latest.description.get("settings", {}).get(_OPTIONS.get(file.name, "corrections"))
    is_blank = file.name in SHEETS and not latest.has_edited(file.name) and not was_passed
    if is_blank and (edited := _edited_sheets(latest.store, options["data"], [file.name])):
        raise ClausewiseError(
            f"--{name} {file} does not have your edits, since `latest` has moved on to another run. "
            f"Pass the file that you edited, {edited[-1]}, or name another by its run's folder."
        )
    return str(latest.folder / file.name)


def pin_sheets(options: dict[str, Any]) -> dict[str, Any]:
    """The options with each of their sheets pinned. A `replies.csv` that --corrections names becomes --replies."""
    pinned = options | {
        name: pin_review(options, name) for name in ("corrections", "gold", "replies", "rulebook") if options.get(name)
    }
    if not pinned.get("corrections"):
        return pinned
    from pipelines.formats.reply_sheet import is_reply_sheet  # Here, since most runs have no corrections.

    path = Path(pinned["corrections"])
    sheets = [str(file) for file in correction_files(path, "corrections") if is_reply_sheet(file)]
    if not sheets:
        return pinned
    replies = pinned["replies"] or sheets[0]
    return pinned | {"corrections": None if replies == str(path) else str(path), "replies": replies}


def unused_review_notes(run: Run) -> list[str]:
    """A sentence for each edited sheet about this run's data that no run has read as it now stands.

    A sheet of replies is named too if an earlier run has read it, and this one has left all its answers behind.
    """
    edited = _edited_sheets(run.store, run.description["settings"].get("data"), SHEETS)
    if not edited:
        return []
    stages = (stage for other in list_runs(run.store) for stage in other.stages())
    read = {digest for stage in stages for digest in stage.get("inputs", {}).values()}
    has_left_replies = run.facts("ReadReplies").get("set_replies") == 0
    return [
        f"Your edits in {file} have not been applied. Pass that file as --{_OPTIONS.get(file.name, 'corrections')}."
        for file in edited
        if Digests(None).file(file) not in read or (has_left_replies and file.name == "replies.csv")
    ]


def _edited_sheets(store: Path, data: str | None, sheets: Collection[str]) -> list[Path]:
    """Oldest first."""
    runs = [run for run in list_runs(store) if run.description.get("settings", {}).get("data") == data]
    edited = [run.folder / sheet for run in runs for sheet in sheets if run.has_edited(sheet)]
    return sorted(edited, key=lambda file: file.stat().st_mtime_ns)
