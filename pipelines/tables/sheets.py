"""The rows of a review sheet, as `review.csv` and the report's saved files have them."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from labeling.quotes import find_quote
from pipelines.engine.store.files import read_json
from pipelines.formats.corrections import NO_CONDITION
from pipelines.tables.records import load_corrections

_LONGEST_CELL = 30_000  # A spreadsheet's cell holds 32,767 characters.


def text_cell(text: str) -> str:
    """With the text that it was written about, a row can follow its words through a later edit."""
    return text if len(text) <= _LONGEST_CELL else f"({len(text):,} characters: see rules/)"


def checked_rows(corrections: Path | None, checks: Path | None, texts: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    """A filled-in row for each correction in force, from `corrections.json` and `checks.json`. `texts` is by id."""
    details = read_json(checks) if checks else {}
    for identity, questions in load_corrections(corrections).items():
        text = texts[identity]
        for question, (spans, negated) in questions.items():
            quote = text[slice(*spans[0])] if spans else NO_CONDITION
            is_quotable = not spans or (quote.lower() != NO_CONDITION and find_quote(text, quote) == list(spans))
            yield {
                **{"rule_id": identity, "question": question, "negated": negated, "rule_text": text_cell(text)},
                **({"quote": quote} if is_quotable else {"spans": json.dumps(spans)}),
                **details.get(identity, {}).get(question, {}),
            }
