"""Keeps track of the `review.csv` files that people have typed into, while `latest` moves on."""

import sys
from pathlib import Path
from typing import Any

from pipelines.engine.store.digests import Digests
from pipelines.engine.store.runs import REVIEW, Run, list_runs
from pipelines.formats.discovery import STORE_MARKER


def pin_review(options: dict[str, Any], name: str) -> str:
    """The file that the option `name` means, by a path that later runs do not move.

    A person fills in `latest/review.csv`, and another run moves `latest` on. That path then still means their file:
    the newest edited one about the same data.
    """
    file = Path(options[name])
    if file.parent.name != "latest" or not (file.parent.parent / STORE_MARKER).exists():
        return str(file)
    latest = Run(file.parent.resolve())
    is_blank = not latest.has_edited_review and not latest.description.get("settings", {}).get("corrections")
    if file.name == REVIEW and is_blank and (edited := _edited_reviews(latest.store, options["data"])):
        print(f"--{name}: reading {edited[-1]}, which you edited before `latest` moved on.", file=sys.stderr)
        return str(edited[-1])
    return str(latest.folder / file.name)


def unused_review_notes(run: Run) -> list[str]:
    """A sentence for each edited `review.csv` about this run's data that no run has read as it now stands."""
    edited = _edited_reviews(run.store, run.description["settings"].get("data"))
    if not edited:
        return []
    stages = (stage for other in list_runs(run.store) for stage in other.stages())
    read = {stage.get("inputs", {}).get("file") for stage in stages}
    return [
        f"Your edits in {file} have not been applied. Pass that file as --corrections."
        for file in edited
        if Digests(None).file(file) not in read
    ]


def _edited_reviews(store: Path, data: str | None) -> list[Path]:
    """Oldest first."""
    runs = [run for run in list_runs(store) if run.description.get("settings", {}).get("data") == data]
    edited = [run.folder / REVIEW for run in runs if run.has_edited_review]
    return sorted(edited, key=lambda file: file.stat().st_mtime_ns)
