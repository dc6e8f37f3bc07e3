"""Says which stage a run is on, and why that stage has to be built."""

import sys
from collections.abc import Iterator
from typing import Any

from pipelines.engine.store.cache import Cache, Recipe
from pipelines.engine.store.runs import Run, list_runs


def announce_build(run: Run, cache: Cache, recipe: Recipe) -> str:
    """Print a line such as "[3/7] SegmentRules: building (changed: setting conditions)", and return the reason."""
    reason, earlier = _reason_to_build(run, cache, recipe)
    description = run.description
    cell = f"{description['task']}: " if run.sweep else ""
    since = f", since run {earlier.id}" if earlier else ""
    place = f"[{len(run.stages())}/{len(description['planned'])}]"
    print(f"{cell}{place} {recipe.task}: building ({reason}{since})", file=sys.stderr)
    return reason


def _reason_to_build(run: Run, cache: Cache, recipe: Recipe) -> tuple[str, Run | None]:
    """The reason, and the run that it compares with."""
    if (cache.entries / recipe.address).exists():
        return "its cached output was damaged", None
    for earlier in _earlier_runs_of_same_data(run):
        if earlier_recipe := earlier.recipe(recipe.task):
            changes = recipe.changes_since(earlier_recipe)
            return (f"changed: {'; '.join(changes)}" if changes else "its cached output was removed"), earlier
    return "first run", None


def _earlier_runs_of_same_data(run: Run) -> Iterator[Run]:
    """Newest first. Other people's runs are left out, and a cell of PaperTables is compared only with the same cell."""
    wanted = _subject(run.description)
    return (other for other in reversed(list_runs(run.store)) if other != run and _subject(other.description) == wanted)


def _subject(description: dict[str, Any]) -> list[Any]:
    settings = description.get("settings", {})
    cell = description.get("sweep") and description.get("task")
    return [description.get("user"), settings.get("data"), settings.get("dataset"), cell]
