"""What a command prints when it succeeds."""

import os
from collections.abc import Iterator
from typing import Any

from pipelines.engine.chat_choice import uses_chat
from pipelines.engine.store.files import read_json
from pipelines.engine.store.reviews import unused_review_notes
from pipelines.engine.store.runs import Run

_SAMPLE = (
    "These are sample figures: the embedded sample is small and model-written. For real ShARC, run\n"
    "  luigi --module workflow {task} --data sharc"
)


def summary(run: Run) -> str:
    description = run.description
    stages = description["stages"]
    lines = [f"\n{description['task']} succeeded (run {run.id})"]
    for stage in stages:
        line = f"  {stage['task']:<18} {stage['status']:<6} {stage['seconds']:7.1f} s  {stage['reason'] or ''}"
        lines.append(line.rstrip())
    notes = [note for stage in stages for note in stage["facts"].get("notes", [])]
    notes += [stage["rescued"] for stage in stages if "rescued" in stage] + unused_review_notes(run)
    if description["settings"].get("chat_url") and not uses_chat(description["settings"]):
        notes.append("Nothing was sent to --chat-url, since none of --reader, --functions and --drafter says chat.")
    lines += ["", *notes, *_figures(read_json(run.folder / "metrics.json") or {})]
    if _is_sample(description):
        lines += ["", _SAMPLE.format(task=description["task"])]
    files = sorted(path.name + "/" * path.is_dir() for path in run.folder.iterdir() if not path.name.startswith("."))
    latest = os.path.relpath(run.store / "latest")
    return "\n".join([*lines, "", f"In {min(latest, str(run.store / 'latest'), key=len)}/: {' '.join(files)}"])


def _is_sample(description: dict[str, Any]) -> bool:
    reads_data = any(stage["task"] == "IngestSharc" for stage in description["stages"])
    return bool(description["settings"].get("data" if reads_data else "edu_corpus") == "sample")


def _figures(metrics: dict[str, dict[str, Any]]) -> Iterator[str]:
    for section, values in metrics.items():
        numbers = [f"{name} {value:.2f}" for name, value in values.items() if isinstance(value, float)]
        if numbers:
            yield f"{section}: {', '.join(numbers)}"
