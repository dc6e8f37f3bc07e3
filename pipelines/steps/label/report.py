"""`report.html` and `stats.json`."""

from pathlib import Path
from typing import Any

from labeling.entailment import EntailmentRule
from pipelines.engine.store.files import write_json
from pipelines.report import explorer
from pipelines.report.checks import run_checks
from pipelines.report.dataset_sections import dataset_sections
from pipelines.report.figures import sizes, split_figures
from pipelines.report.frames import Frames, frames_of
from pipelines.report.labeler_figures import Gold, function_figures, gold_quality
from pipelines.report.page import write_page
from pipelines.report.rule_texts import Tables, rule_texts
from pipelines.report.shortcuts import shortcut_figures
from pipelines.tables.records import load_corrections


def write_dataset_report(
    out: Path,
    utterances: Path,
    units: Path,
    alignments: Path,
    labels: Path,
    gold: Path | None,
    labeler: str,
    entailment_rule: EntailmentRule,
    is_sample: bool,
    ingestion: dict[str, Any],
    documents: Path | None = None,
) -> dict[str, Any]:
    """Write the report on the four tables into `out`, and return its warnings as notes.

    `documents` is `rule_texts/`, if some rule texts came from files.
    """
    tables, gold_by_rule = Tables(utterances, units, alignments, labels), load_corrections(gold)
    frames = frames_of(rule_texts(tables, entailment_rule))
    splits, checks = _by_split(tables, frames, gold_by_rule), run_checks(frames.utterances)
    rules = explorer.explorer_rules(rule_texts(tables, entailment_rule), gold_by_rule, len(frames.utterances))
    explorer.add_documents(rules, documents)
    shown = sum(len(rule["dialogues"]) for rule in rules)
    stats: dict[str, Any] = {
        **splits,
        "total": sizes(frames),
        "warnings": {check.name: check.cases for check in checks},
        "ingestion": {**ingestion, "repairs": dict(sorted(ingestion["repairs"].items()))},
        "explorer": {"rule_texts": len(rules), "utterances": shown, "is_sampled": shown < len(frames.utterances)},
        "labeler": labeler,
        "is_sample": is_sample,
    }
    write_json(out / "stats.json", stats)
    write_page(
        out / "report.html",
        "dataset.html",
        ["questions.js", "dialogues.js", "explorer.js"],
        stats=stats,
        splits=list(splits),
        sections=dataset_sections(splits, stats["ingestion"]),
        checks=checks,
        limits={"utterances": explorer.MOST_UTTERANCES, "characters": explorer.MOST_CHARACTERS},
        data=rules,
    )
    notes = [f"Warning in report.html: {check.summary}." for check in checks if check.cases]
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
            **quality.get(split, {"label_quality": None, "accuracy_by_confidence": None}),
        }
        for split in frames.splits
    }
