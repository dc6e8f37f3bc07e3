"""The rows of a review sheet, as `review.csv` and the report's saved files have them."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from labeling.quotes import find_quote
from pipelines.engine.store.files import read_json
from pipelines.formats.corrections import NO_CONDITION, WITHDRAWN
from pipelines.formats.reply_sheet import SPELLED, read_reply_sheets
from pipelines.formats.scenario_rows import SPELLED_STATES
from pipelines.tables.records import load_corrections, load_scenario_corrections
from pipelines.tables.shards import read_rules
from segmenter.units import Span

_LONGEST_CELL = 30_000  # A spreadsheet's cell holds 32,767 characters.


class PersonsFiles(NamedTuple):
    """The files that hold what a person has checked, where the run has them."""

    gold: Path | None = None
    corrections: Path | None = None
    checks: Path | None = None
    replies: Path | None = None
    scenario_corrections: Path | None = None


def text_cell(text: str) -> str:
    """With the text that it was written about, a row can follow its words through a later edit."""
    return text if len(text) <= _LONGEST_CELL else f"({len(text):,} characters: see rules/)"


def checked_rows(corrections: Path | None, checks: Path | None, table: Path) -> list[dict[str, Any]]:
    """A row for each correction in force and each withdrawal, from `corrections.json` and `checks.json`.

    `table` has the rule texts.
    """
    corrected, details = load_corrections(corrections), read_json(checks) if checks else {}
    texts = {row["rule_id"]: row["rule_text"] for row in read_rules(table, details)}
    rows = []
    for identity, checked in details.items():
        text, in_force = texts[identity], corrected.get(identity, {})
        for question in sorted({*checked, *in_force}):
            row = {"rule_id": identity, "question": question, "rule_text": text_cell(text), **checked.get(question, {})}
            if correction := in_force.get(question):
                stated = {"negated": correction.negated, "relation": correction.relation}
                rows.append(row | _place_cells(text, correction.spans) | stated)
            else:
                rows.append(row | {"quote": WITHDRAWN})
    return rows


def reply_rows(sheet: Path | None) -> list[dict[str, Any]]:
    """A row for each answer that a person has given in a run's `replies.csv`."""
    replies = read_reply_sheets([sheet] if sheet else []).values()
    return [{"question": reply.question, "reply": reply.text, "answer": SPELLED[reply.answer]} for reply in replies]


def scenario_rows(corrections: Path | None) -> list[dict[str, Any]]:
    """A row for each correction in a run's `scenario_corrections.json`, whether or not the data has its scenario."""
    names = ("rule_id", "scenario", "condition", "checked_at")
    return [
        {name: getattr(correction, name) for name in names} | {"holds": SPELLED_STATES[correction.state]}
        for correction in load_scenario_corrections(corrections)
    ]


def _place_cells(text: str, spans: Sequence[Span]) -> dict[str, str]:
    if not spans:
        return {"quote": NO_CONDITION}
    quote = text[slice(*spans[0])]
    is_quotable = quote.lower() not in (NO_CONDITION, WITHDRAWN) and find_quote(text, quote) == list(spans)
    return {"quote": quote} if is_quotable else {"spans": json.dumps(spans)}
