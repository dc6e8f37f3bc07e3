"""`clausewise runs` and `clausewise gc`."""

import json
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from pipelines.engine.store.gc import find_garbage
from pipelines.engine.store.runs import Run, check_names, list_runs, run_names, store_lock


def runs(out: Path, as_json: bool) -> None:
    all_runs, names = list_runs(out), run_names(out)
    rows = [_row(run, [name for name, identity in names.items() if identity == run.id]) for run in all_runs]
    if as_json:
        print(json.dumps(rows, indent=2))
        return
    table = [list(rows[0])] if rows else []
    table += [
        [", ".join(cell) if isinstance(cell, list) else str(cell or "-") for cell in row.values()] for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for line in table:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def _row(run: Run, names: list[str]) -> dict[str, Any]:
    description = run.description
    settings = description.get("settings", {})
    return {
        "id": run.id,
        "names": names,
        "task": description.get("task"),
        "status": run.status,
        "built": sum(stage["status"] == "built" for stage in run.stages()),
        **{
            name: settings.get(name) and Path(settings[name]).name
            for name in ("data", "segmenter", "labeler", "reader")
        },
    }


def gc(out: Path, keep: int, dry_run: bool) -> None:
    if keep < 0:
        raise ClausewiseError(f"--keep must be 0 or more, not {keep}.")
    check_names(out)  # It refuses a folder that is no store, too, before a lock file would mark it as one.
    with store_lock(out, shared=False):
        garbage = find_garbage(out.resolve(), keep)
        verb = "Would free" if dry_run else "Freeing"
        print(
            f"{verb} {garbage.size / 1e6:,.1f} MB: {len(garbage.runs)} runs and {len(garbage.outputs)} stage outputs."
        )
        for folder in [*garbage.runs, *garbage.outputs, *garbage.votes]:
            print(f"  {folder.parent.name}/{folder.name}")
        for run in garbage.edited:
            print(f"Keeping runs/{run.id}: it has a file that you wrote or edited.", flush=True)
        if not dry_run:
            garbage.remove()
