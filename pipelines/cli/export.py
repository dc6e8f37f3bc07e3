"""`clausewise export`."""

from pathlib import Path

from clausewise.errors import ClausewiseError
from labeling.quality.review import review_priority
from pipelines.engine.store.files import read_json, write_json
from pipelines.engine.store.runs import Run, find_run, list_runs
from pipelines.formats.label_studio import CONFIG, task_of
from pipelines.tables.records import alignments_by_rule
from pipelines.tables.shards import read_rows, shard_files


def export(to: str, output: Path, out: Path, run: str | None) -> None:
    """Write a run's alignments as Label Studio's tasks, the least certain first, and its configuration beside them."""
    folder, config = _labelled_run(out, run).folder, output.with_suffix(".xml")
    if output.is_dir() or output == config or (output.exists() and not _holds_only_tasks(output)):
        raise ClausewiseError(f"--output {output} would be overwritten. Name a new .json file.")
    texts = {row["rule_id"]: row["rule_text"] for row in read_rows(shard_files(folder / "rules"))}
    by_rule = alignments_by_rule(read_rows(shard_files(folder / "alignments")))
    pairs = [(texts[identity], alignment) for identity, asked in by_rule.items() for alignment in asked.values()]
    if not pairs:
        raise ClausewiseError(f"The run {folder.name} has no follow-up questions, so there is nothing to check.")
    pairs.sort(key=lambda pair: (not pair[1].corrected, review_priority(pair[1], 0)), reverse=True)
    output.parent.mkdir(parents=True, exist_ok=True)
    write_json(output, [task_of(*pair) for pair in pairs])
    print(f"Wrote {len(pairs):,} tasks from the run {folder.name} to {output}")
    if config.exists() and config.read_bytes() != CONFIG.encode():
        print(f"Kept your {config}. Remove it to get the standard labelling configuration.")
    else:
        config.write_text(CONFIG, encoding="utf-8")
        print(f"Wrote the labelling configuration to {config}")


def _labelled_run(store: Path, name: str | None) -> Run:
    runs = [find_run(store, name)] if name else [r for r in list_runs(store) if r.status == "succeeded" and not r.sweep]
    if not (labelled := [run for run in runs if run.facts("AlignQuestions")]):
        raise ClausewiseError(f"{f'The run {name}' if name else store} has no alignments. Run BuildLabels first.")
    labelled[-1].check_whole()
    return labelled[-1]


def _holds_only_tasks(file: Path) -> bool:
    """An earlier export of ours may be replaced, but not people's annotations, or anything else."""
    tasks = read_json(file)
    is_ours = isinstance(tasks, list) and all(
        isinstance(t, dict) and t.keys() == {"data", "predictions"} for t in tasks
    )
    return is_ours or not file.stat().st_size
