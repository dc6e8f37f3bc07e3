"""`report.html` and `stats.json`."""

from pathlib import Path
from typing import Any, NamedTuple

from labeling.dialogue.entailment import EntailmentRule
from pipelines.engine.store.files import write_json
from pipelines.report import explorer
from pipelines.report.checks import run_checks
from pipelines.report.dataset_sections import dataset_sections
from pipelines.report.figures import sizes, split_figures
from pipelines.report.frames import Frames, frames_of
from pipelines.report.labeler_figures import Gold, function_figures, gold_quality
from pipelines.report.page import write_page
from pipelines.report.review_figures import review_figures
from pipelines.report.rule_texts import Tables, rule_texts
from pipelines.report.scenario_figures import scenario_figures
from pipelines.report.shortcuts import shortcut_figures
from pipelines.tables.records import load_corrections
from pipelines.tables.shards import shard_files
from pipelines.tables.sheets import PersonsFiles, checked_rows, reply_rows, scenario_rows

_SCRIPTS = "storage keys questions dialogues checks marking review scenarios explorer"


class Origin(NamedTuple):
    """How the tables were made."""

    labeler: str
    entailment_rule: EntailmentRule
    weights: dict[str, float]
    """Of the labeling functions' votes."""
    is_sample: bool
    has_logs: bool
    ingestion: dict[str, Any]
    dataset: str
    """Tells the data from other data in the store, and stays the same when it is edited."""


def write_dataset_report(out: Path, tables: Tables, files: PersonsFiles, origin: Origin) -> dict[str, Any]:
    """Write the report on the tables into `out`, and return its warnings as notes."""
    labeler, entailment_rule, weights, is_sample, has_logs, ingestion, dataset = origin
    gold_by_rule, checked = (
        load_corrections(files.gold),
        checked_rows(files.corrections, files.checks, tables.utterances),
    )
    frames = frames_of(rule_texts(tables, entailment_rule, has_logs))
    splits, checks = _by_split(tables, frames, gold_by_rule), run_checks(frames.utterances)
    rules = explorer.explorer_rules(rule_texts(tables, entailment_rule, has_logs), gold_by_rule, len(frames.utterances))
    queued = {(rule["id"], question["text"]) for rule in rules for question in rule["questions"]}
    shown = sum(len(rule["dialogues"]) for rule in rules)
    stats: dict[str, Any] = {
        **splits,
        "total": sizes(frames),
        "warnings": {check.name: check.cases for check in checks},
        "review": review_figures(tables.alignments, checked, queued),
        "ingestion": {**ingestion, "repairs": dict(sorted(ingestion["repairs"].items()))},
        "explorer": {"rule_texts": len(rules), "utterances": shown, "is_sampled": shown < len(frames.utterances)},
        "labeler": labeler,
        "is_sample": is_sample,
    }
    write_json(out / "stats.json", stats)
    carried = {"replies": reply_rows(files.replies), "scenarios": scenario_rows(files.scenario_corrections)}
    write_page(
        out / "report.html",
        "dataset.html",
        [f"{name}.js" for name in _SCRIPTS.split()],
        stats=stats,
        splits=list(splits),
        sections=dataset_sections(splits, stats["ingestion"], has_logs),
        has_logs=has_logs,
        labelling={"checked": checked, **carried, "weights": weights, "dataset": dataset},
        has_scenario_labels=bool(tables.scenarios),
        checks=checks,
        limits={"utterances": explorer.MOST_UTTERANCES, "characters": explorer.MOST_CHARACTERS},
        data=rules,
    )
    notes = [f"Warning in report.html: {check.summary}." for check in checks if check.cases]
    if (sample := stats["review"]["sample"])["labels"]:
        low, high = (bound.exact for bound in sample["interval"])
        among = "in a random sample" if stats["review"]["checked"] < stats["total"]["questions"] else "of them all"
        notes.append(
            f"Labels that were right, {among}: {sample['right']:,} of {sample['labels']:,} "
            f"(95% interval {low:.1f}% to {high:.1f}%)."
        )
    if stats["explorer"]["is_sampled"]:
        notes.append(f"The report's explorer holds a sample of {shown:,} utterances; its statistics cover them all.")
    return {"notes": notes}


def _by_split(tables: Tables, frames: Frames, gold: Gold) -> dict[str, dict[str, Any]]:
    functions = function_figures(tables.alignments, frames.questions, gold)
    quality = gold_quality(tables, frames.questions, gold)
    return {
        split: {
            **split_figures(frames.of(split)),
            "shortcuts": shortcut_figures(frames.utterances, split),
            "functions": functions.get(split, {}),
            "scenario_labels": scenario_figures(shard_files(tables.scenarios, split)) if tables.scenarios else None,
            **quality.get(split, {"label_quality": None, "accuracy_by_confidence": None}),
        }
        for split in frames.splits
    }
