"""Our names for columns, and the mapping to a user's that --columns gives."""

import functools
import json
import re
from collections.abc import Collection, Mapping, Sequence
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
MESSAGE = ("role", "content")
COLUMNS = ("dialogue_id", "utterance_id", "history", "messages", *WHOLE_DIALOGUE, *TURN, *MESSAGE)
CORRECTION_COLUMNS = ("rule_id", "question", "quote", "spans", "negated", "relation")

Needs = Sequence[Sequence[str]]
"""The columns that a table must have, each as its alternatives."""
RULE_COLUMNS = ["rule_text", "rule_file"]
RECORD_NEEDS = (RULE_COLUMNS, ["question"])
LOG_NEEDS = (["dialogue_id"], *RECORD_NEEDS)
MESSAGE_NEEDS = (["dialogue_id"], ["role"], ["content"])
REPLY_NEEDS = (["question"], ["reply"], ["answer"])
CORRECTION_NEEDS = (["question"], ["quote", "spans"])
SCENARIO_NEEDS = (["scenario"], ["condition"], ["holds"])

_ALIASES = {
    "snippet": "rule_text",
    "dialog_id": "dialogue_id",
    "followup_question": "follow_up_question",
    "followup_answer": "follow_up_answer",
}


@functools.lru_cache(maxsize=1024)
def fold(name: object) -> str:
    """A column's name without its case and spacing, so that "Follow-up Question" is `follow_up_question`."""
    return re.sub(r"[\W_]+", "_", str(name).casefold()).strip("_")


class FieldNames(dict[str, str]):
    """Our name for each column of a user's file. `columns` maps ours to theirs; a table must have `needs`."""

    def __init__(self, columns: Mapping[str, str] | None = None, needs: Needs = ()) -> None:
        super().__init__()
        self.needs, self.needs_rule = needs, True
        self.columns = dict(columns or {})
        self._ours = {fold(theirs): ours for ours, theirs in self.columns.items()}

    def needs_of(self, present: Collection[str]) -> Needs:
        """The columns that a table must have, given those that it has: a transcript needs others than a log."""
        if self.needs == CORRECTION_NEEDS and "holds" in present:
            return SCENARIO_NEEDS
        if self.needs not in (LOG_NEEDS, RECORD_NEEDS):
            return self.needs
        if "messages" in present:
            return (["messages"],)
        is_transcript = all(name in present for name in MESSAGE) or ("role" in present and "question" not in present)
        if is_transcript and TURN[0] not in present:
            return MESSAGE_NEEDS
        # A table of ours that has only a `rule_id`, such as alignments/, holds no dialogues.
        return [need for need in self.needs if self.needs_rule or "rule_id" in present or need != RULE_COLUMNS]

    def __missing__(self, name: str) -> str:
        plain = _ALIASES.get(fold(name), fold(name))
        # A column that only shares its name with one of ours gives way to the one that the user chose.
        self[name] = self._ours.get(fold(name)) or (f"unused_{plain}" if plain in self.columns else plain)
        return self[name]


def parse_columns(given: Any) -> dict[str, str]:
    """The value of --columns, from JSON text or a mapping."""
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
