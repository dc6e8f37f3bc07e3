"""`review.csv` and `scenarios.csv`, and the labels' quality when there is gold."""

import heapq
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from labeling.alignment.records import Alignment
from labeling.quality.gold import label_quality, mark_rule
from labeling.quality.review import disagreement, review_priority
from labeling.rule import Rule
from pipelines.engine.store.files import write_json
from pipelines.formats.corrections import NO_CONDITION
from pipelines.formats.scenario_rows import SPELLED_STATES
from pipelines.formats.spreadsheet_text import write_csv
from pipelines.tables.records import alignments_by_rule, is_worth_checking, load_corrections, units_by_rule
from pipelines.tables.shards import read_rows, read_rules, shard_files
from pipelines.tables.sheets import PersonsFiles, checked_rows, reply_rows, scenario_rows, text_cell

ROWS = 500
_HEADER = (
    "rule_id question suggested quote negated suggested_negated relation suggested_relation confidence disagreement "
    "utterances rule_text spans sampled checked_at"
)
_SCENARIO_HEADER = "rule_id scenario condition holds suggested probability words utterances rule_text"


def write_review(
    out: Path, rules: Path, units: Path, alignments: Path, scenarios: Path | None, files: PersonsFiles
) -> dict[str, Any]:
    """Write the `ROWS` alignments that most need checking to `out/review.csv`, and any gold figures beside it.

    With `scenarios`, as many of their labels go to `out/scenarios.csv`.
    """
    gold_by_rule = load_corrections(files.gold)
    ranked = heapq.nlargest(ROWS, _open_questions(alignments), key=lambda item: review_priority(*item[1:]))
    needed = {identity for identity, *_ in ranked} | gold_by_rule.keys()
    texts = {row["rule_id"]: row["rule_text"] for row in read_rules(rules, needed)}
    rows = [_to_check(identity, texts[identity], alignment, count) for identity, alignment, count in ranked]
    # All that a person has set comes along, so that the newest sheet is enough.
    carried = checked_rows(files.corrections, files.checks, rules)
    carried += reply_rows(files.replies) + scenario_rows(files.scenario_corrections)
    _write_sheet(out / "review.csv", _HEADER, rows + carried)
    if scenarios:
        _write_sheet(out / "scenarios.csv", _SCENARIO_HEADER, _scenarios_to_check(scenarios, rules, units) + carried)
    if files.gold:
        units_by_id, aligned = (
            units_by_rule(read_rules(units, gold_by_rule)),
            alignments_by_rule(read_rules(alignments, gold_by_rule)),
        )
        marks = [
            mark_rule(Rule(texts[i], units_by_id[i]), aligned[i], questions) for i, questions in gold_by_rule.items()
        ]
        write_json(out / "metrics.json", {"labels": label_quality(marks)})
    return {}


def _write_sheet(path: Path, columns: str, rows: list[dict[str, Any]]) -> None:
    """A kind of row that is only carried along adds its own columns."""
    header = list(dict.fromkeys([*columns.split(), *(name for row in rows for name in row)]))
    write_csv(path, header, ([row.get(name) for name in header] for row in rows))


def _scenarios_to_check(scenarios: Path, rules: Path, units: Path) -> list[dict[str, Any]]:
    """The least certain first, and among equals the most used."""
    unchecked = (row for row in read_rows(shard_files(scenarios)) if not row["corrected"] and is_worth_checking(row))
    ranked = heapq.nsmallest(ROWS, unchecked, key=lambda row: (row["probability"], -row["utterances"]))
    needed = {row["rule_id"] for row in ranked}
    texts = {row["rule_id"]: text_cell(row["rule_text"]) for row in read_rules(rules, needed)}
    conditions = {(row["rule_id"], row["unit_index"]): row["text"] for row in read_rules(units, needed)}
    return [
        {name: row[name] for name in ("rule_id", "scenario", "probability", "words", "utterances")}
        | {"condition": conditions[row["rule_id"], row["unit_index"]], "rule_text": texts[row["rule_id"]]}
        | {"suggested": SPELLED_STATES[row["suggested"]]}
        for row in ranked
    ]


def _open_questions(alignments: Path) -> Iterator[tuple[str, Alignment, int]]:
    for row in read_rows(shard_files(alignments)):
        if not row["corrected"]:
            yield row["rule_id"], alignments_by_rule([row])[row["rule_id"]][row["question"]], row["utterances"]


def _to_check(identity: str, text: str, alignment: Alignment, utterances: int) -> dict[str, Any]:
    return {
        "rule_id": identity,
        "question": alignment.question,
        "suggested": text[slice(*alignment.span)] if alignment.span else NO_CONDITION,
        "suggested_negated": alignment.negated,
        "suggested_relation": alignment.known_relation,
        "confidence": alignment.confidence,
        "disagreement": round(disagreement(alignment), 2),
        "utterances": utterances,
        "rule_text": text_cell(text),
    }
