"""A row of any input file, with its place in that file."""

import itertools
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError, shorten
from pipelines.formats import limits
from pipelines.formats.sources import Source, check_text

_TRUTH = dict.fromkeys(("yes", "y", "true", "1", "1.0"), True) | dict.fromkeys(
    ("no", "n", "false", "0", "0.0", "noe"), False
)


class Row(NamedTuple):
    """A record or a line of a file, with its fields under our names."""

    source: Source
    position: str
    """Such as "line 3" or "row 7", counted as an editor or a spreadsheet counts."""
    fields: dict[str, Any]
    problem: str | None = None
    """Why the row could not be read, if it could not."""

    def error(self, message: object) -> ClausewiseError:
        """An error that begins with this row's file and position."""
        return ClausewiseError(f"{self.source}, {self.position}: {message}")


class OtherContent(ClausewiseError):
    """A file of a known format that holds something else, such as `units/`. In a folder, it is passed over."""


def record_row(source: Source, position: str, record: Any) -> Row:
    """A mapping from the file's column names to values, as a row under our names."""
    if not isinstance(record, dict | Mapping):
        return Row(source, position, {"value": record}, f"a record should be a JSON object, not {shorten(record)}.")
    names = source.names
    fields = {names[key]: value for key, value in record.items()}
    if len(fields) < len(record):
        for first, second in itertools.combinations(record, 2):
            if names[first] == names[second] and record[first] != record[second]:
                return Row(source, position, dict(record), f"fields {first!r} and {second!r} mean the same. Keep one.")
    return Row(source, position, fields)


def is_null(value: Any) -> bool:
    """Whether a value stands for an empty field. pandas writes NaN for one."""
    return value is None or (isinstance(value, float) and math.isnan(value))


def as_text(value: Any) -> str:
    """A number, date or the like as text. Some writers of Parquet store text as bytes."""
    return value.decode(errors="surrogateescape") if isinstance(value, bytes) else str(value)


def text_field(fields: Mapping[str, Any], name: str, limit: int = limits.QUESTION_CHARACTERS) -> str:
    """A field's text, as given but for line ends; empty if it is absent, null or blank."""
    value = fields.get(name)
    if not isinstance(value, str):
        if is_null(value):
            return ""
        if isinstance(value, list | tuple | dict):
            raise ClausewiseError(f"field {name!r} should be text, not {shorten(value)}.")
        value = as_text(value)
    if len(value) > limit:
        limits.check_limit(len(value), limit, f"field {name!r}", "characters")
    if not value.isascii():
        check_text(value, f"field {name!r}")
    if "\r" in value:
        value = value.replace("\r\n", "\n").replace("\r", "\n")
    return "" if value.isspace() else value


def required_text(fields: Mapping[str, Any], name: str, limit: int = limits.QUESTION_CHARACTERS) -> str:
    """As `text_field`, but an empty field is an error."""
    if text := text_field(fields, name, limit):
        return text
    raise ClausewiseError(f"field {name!r} is missing or empty. Fill it in.")


def truth_of(text: str) -> bool | None:
    """True for "Yes.", "y", "TRUE" or "1", False for their opposites, and None for anything else."""
    return _TRUTH.get(text.strip().rstrip(".!").lower())


def truth_field(fields: Mapping[str, Any], name: str) -> bool:
    """A field that must say yes or no."""
    text = text_field(fields, name)
    truth = truth_of(text)
    if truth is None:
        raise ClausewiseError(f"field {name!r} is {shorten(text) if text else 'empty'}. Write Yes or No.")
    return truth
