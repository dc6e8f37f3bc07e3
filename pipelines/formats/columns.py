"""The value of --columns."""

import json
from collections.abc import Mapping
from typing import Any

from clausewise.errors import ClausewiseError, shorten

WHOLE_DIALOGUE = (
    "rule_text",
    "rule_file",
    "question",
    "scenario",
    "answer",
    "evidence",
    "tree_id",
    "source_url",
    "split",
)
TURN = ("follow_up_question", "follow_up_answer")
COLUMNS = ("dialogue_id", "utterance_id", "history", *WHOLE_DIALOGUE, *TURN)


def parse_columns(given: Any) -> dict[str, str]:
    try:
        columns = json.loads(given) if isinstance(given, str) else given
    except ValueError:
        columns = None
    if not isinstance(columns, Mapping) or not all(isinstance(name, str) for name in columns.values()):
        raise ClausewiseError(
            f'--columns should be a JSON object such as {{"rule_text": "Policy"}}, not {shorten(given)}.'
        )
    if unknown := sorted(set(columns) - set(COLUMNS)):
        raise ClausewiseError(f"--columns maps our names to yours, and {unknown[0]!r} is none of {', '.join(COLUMNS)}.")
    return dict(columns)
