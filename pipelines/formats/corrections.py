"""Corrections and gold files: rows that tie a question to a quote or to spans."""

import contextlib
import json
import warnings
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError, shorten
from labeling.alignment.records import RELATIONS, Correction
from pipelines.formats import limits
from pipelines.formats.columns import CORRECTION_NEEDS
from pipelines.formats.files import data_sources, file_rows
from pipelines.formats.label_studio import correction_fields, is_task
from pipelines.formats.rows import Row, required_text, text_field, truth_field, truth_of
from pipelines.formats.spreadsheet_text import restore
from segmenter.units import Span

NO_CONDITION = "(none)"
WITHDRAWN = "(withdrawn)"
"""As a quote, it takes back the earlier checks of its question, and leaves that to the labeller."""


class Entry(NamedTuple):
    """A filled-in row, not yet matched with the data."""

    row: Row
    question: str
    rule_id: str
    quote: str
    spans: list[Span] | None
    negated: bool | None
    relation: str | None
    rule_text: str | None
    """The text that the row was written about, if it says."""
    sampled: bool = False
    """Whether the question was drawn at random, so that it can measure the labeller."""
    checked_at: datetime | None = None

    @property
    def is_withdrawal(self) -> bool:
        return self.quote.lower() == WITHDRAWN

    def correction(self, spans: Sequence[Span]) -> Correction:
        """The row as a correction, given where its words are. With no condition, there is no relation."""
        return Correction(spans, self.negated, self.relation if spans else None)

    def error(self, problem: str) -> ClausewiseError:
        stated = f"quote {shorten(self.quote, 300)}" if self.quote else f"spans {self.spans}"
        return self.row.error(f"question {shorten(self.question, 300)}, {stated}: {problem}")


def read_entries(files: Sequence[Path], warn: Callable[[str], None] = warnings.warn) -> list[Entry]:
    """Return the rows that have a quote or spans. `warn` is told of any other row that a person has worked on."""
    entries = []
    for row in correction_rows(files):

        def warn_in_file(warning: str, name: str = row.source.path.name) -> None:
            warn(f"{name}, {warning}" if len(files) > 1 else warning)

        try:
            fields = correction_fields(row, warn_in_file) if is_task(row) else row.fields
            if fields is None:
                continue
            entry = _entry(row._replace(fields=fields))
        except ClausewiseError as error:
            raise row.error(error) from None
        if entry.quote or entry.spans is not None:
            entries.append(entry)
        elif stated := " and ".join(name for name in ("negated", "relation") if getattr(entry, name) is not None):
            warn_in_file(f"{row.position} is skipped, since its quote is blank. Fill that in to set {stated}.")
    return entries


def correction_rows(files: Sequence[Path]) -> Iterator[Row]:
    """Yield every row of the files, whatever it corrects."""
    for source, input_format in (pair for path in files for pair in data_sources([path], {}, needs=CORRECTION_NEEDS)):
        if input_format.rows == "records":
            with source.text() as file:
                if not file.read(4096).strip():
                    raise ClausewiseError(f"{source} is empty. Export it again, or leave it out.")
        for row in file_rows(source, input_format):
            # A review sheet may have passed through pandas into Parquet, with its cells still protected.
            is_table = input_format.rows != "records"
            cells = {name: restore(cell) for name, cell in row.fields.items() if is_table and isinstance(cell, str)}
            yield row._replace(fields=row.fields | cells)


def _entry(row: Row) -> Entry:
    fields = row.fields
    if row.problem:
        raise ClausewiseError(row.problem)
    if "quote" not in fields and "spans" not in fields and "holds" not in fields:
        raise ClausewiseError("the row has neither 'quote' nor 'spans'. Add one of them.")
    quote, spans = text_field(fields, "quote", limits.RULE_TEXT_CHARACTERS).strip(), _spans(fields.get("spans"))
    if quote and spans:
        raise ClausewiseError("the row has both 'quote' and 'spans'. Keep one of them.")
    question = required_text(fields, "question") if quote or spans is not None else ""
    negated = truth_field(fields, "negated") if text_field(fields, "negated") else None
    rule_text = text_field(fields, "rule_text", limits.RULE_TEXT_CHARACTERS) or None
    identity, sampled = text_field(fields, "rule_id").strip().lower(), bool(truth_of(text_field(fields, "sampled")))
    return Entry(
        row, question, identity, quote, spans, negated, _relation(fields), rule_text, sampled, checked_time(fields)
    )


def _relation(fields: dict[str, Any]) -> str | None:
    relation = text_field(fields, "relation").strip().lower()
    if relation and relation not in RELATIONS:
        raise ClausewiseError(
            f"field 'relation' is {shorten(fields['relation'])}. Write same, stronger (only Yes to the question "
            "settles the unit) or weaker (only No does), or leave it blank."
        )
    return relation or None


def iso_time(time: datetime | None) -> str | None:
    """Return a time as a browser writes it, in which form times sort as text."""
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z") if time else None


def checked_time(fields: dict[str, Any]) -> datetime | None:
    """Return a row's `checked_at`, in UTC."""
    with contextlib.suppress(ValueError, OverflowError):  # It only breaks ties, and a spreadsheet may rewrite it.
        time = datetime.fromisoformat(text_field(fields, "checked_at").strip())
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    return None


def _span(pair: Any) -> Span:
    start, end = (pair["start"], pair["end"]) if isinstance(pair, dict) else pair
    return start, end


def _spans(value: Any) -> list[Span] | None:
    try:
        pairs = json.loads(value.strip() or "null") if isinstance(value, str) else value
        spans = None if pairs is None else [_span(pair) for pair in pairs]
        if all(type(offset) is int for span in spans or () for offset in span):
            return spans
    except (ValueError, TypeError, KeyError, RecursionError):
        pass
    raise ClausewiseError(f"field 'spans' is {shorten(value)}. Write character offsets, such as [[10, 24]].")
