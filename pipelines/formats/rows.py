"""A row of any input file, with its place in that file."""

import functools
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError, shorten
from pipelines.formats import limits
from pipelines.formats.sources import Source, check_text

_ALIASES = {
    "snippet": "rule_text",
    "dialog_id": "dialogue_id",
    "followup_question": "follow_up_question",
    "followup_answer": "follow_up_answer",
}
_TRUTH = dict.fromkeys(("yes", "y", "true", "1", "1.0"), True) | dict.fromkeys(
    ("no", "n", "false", "0", "0.0", "noe"), False
)


class Row(NamedTuple):
    source: Source
    position: str
    """Such as "line 3" or "row 7", counted as an editor or a spreadsheet counts."""
    fields: dict[str, Any]
    problem: str | None = None
    """Why the row could not be read, if it could not."""

    def error(self, message: object) -> ClausewiseError:
        return ClausewiseError(f"{self.source}, {self.position}: {message}")


@functools.lru_cache(maxsize=1024)
def fold(name: str) -> str:
    """A column's name without its case and spacing, so that "Follow-up Question" is `follow_up_question`."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


class FieldNames(dict[str, str]):
    """Our name for each column of a user's file. `columns` maps ours to theirs."""

    def __init__(self, columns: Mapping[str, str] | None = None) -> None:
        super().__init__()
        self.columns = dict(columns or {})
        self._ours = {fold(theirs): ours for ours, theirs in self.columns.items()}

    def __missing__(self, name: str) -> str:
        plain = _ALIASES.get(fold(name), fold(name))
        # A column that only shares its name with one of ours gives way to the one that the user chose.
        self[name] = self._ours.get(fold(name)) or (f"unused_{plain}" if plain in self.columns else plain)
        return self[name]


def text_field(fields: Mapping[str, Any], name: str, limit: int = limits.QUESTION_CHARACTERS) -> str:
    """A field's text, as given but for line ends; empty if it is absent, null or blank."""
    value = fields.get(name)
    if value is None:
        return ""
    if not isinstance(value, str):
        if isinstance(value, list | dict):
            raise ClausewiseError(f"field {name!r} should be text, not {shorten(value)}.")
        return str(value)
    if len(value) > limit:
        limits.check_limit(len(value), limit, f"field {name!r}", "characters")
    if not value.isascii():
        check_text(value, f"field {name!r}")
    if "\r" in value:
        value = value.replace("\r\n", "\n").replace("\r", "\n")
    return "" if value.isspace() else value


def required_text(fields: Mapping[str, Any], name: str, limit: int = limits.QUESTION_CHARACTERS) -> str:
    if text := text_field(fields, name, limit):
        return text
    also = " (or 'snippet')" if name == "rule_text" else ""
    raise ClausewiseError(f"field {name!r}{also} is missing or empty. Fill it in.")


def truth_of(text: str) -> bool | None:
    return _TRUTH.get(text.strip().rstrip(".!").lower())


def truth_field(fields: Mapping[str, Any], name: str) -> bool:
    text = text_field(fields, name)
    truth = truth_of(text)
    if truth is None:
        raise ClausewiseError(f"field {name!r} is {shorten(text) if text else 'empty'}. Write Yes or No.")
    return truth
