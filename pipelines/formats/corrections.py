"""Corrections and gold files: rows that tie a question to a quote or to spans."""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError, shorten
from labeling.alignment import Correction
from labeling.quotes import find_quote, loosely
from pipelines.formats import limits
from pipelines.formats.columns import CORRECTION_NEEDS
from pipelines.formats.files import data_sources, file_rows
from pipelines.formats.rows import Row, required_text, text_field, truth_field
from pipelines.formats.spreadsheet_text import restore
from segmenter.units import Span

NO_CONDITION = "(none)"

Corrections = dict[str, dict[str, Correction]]
"""By `rule_id`, then by question."""


class Entry(NamedTuple):
    """A filled-in row, not yet matched with the data."""

    row: Row
    question: str
    rule_id: str
    quote: str
    spans: list[Span] | None
    negated: bool | None

    def error(self, problem: str) -> ClausewiseError:
        stated = f"quote {shorten(self.quote, 300)}" if self.quote else f"spans {self.spans}"
        return self.row.error(f"question {shorten(self.question, 300)}, {stated}: {problem}")


def read_entries(path: Path) -> list[Entry]:
    if not path.is_file():
        raise ClausewiseError(f"{path} is not a file.")
    entries = []
    for row in _rows(path):
        try:
            entry = _entry(row)
        except ClausewiseError as error:
            raise row.error(error) from None
        if entry.quote or entry.spans is not None:
            entries.append(entry)
        elif entry.negated is not None:
            print(f"Warning: {row.error('skipped, since quote is blank. Fill it in to set negated.')}", file=sys.stderr)
    return entries


def _rows(path: Path) -> Iterator[Row]:
    for source, input_format in data_sources([path], {}, needs=CORRECTION_NEEDS):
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
    if "quote" not in fields and "spans" not in fields:
        raise ClausewiseError("the row has neither 'quote' nor 'spans'. Add one of them.")
    quote, spans = text_field(fields, "quote", limits.RULE_TEXT_CHARACTERS).strip(), _spans(fields.get("spans"))
    if quote and spans:
        raise ClausewiseError("the row has both 'quote' and 'spans'. Keep one of them.")
    question = required_text(fields, "question") if quote or spans is not None else ""
    negated = truth_field(fields, "negated") if text_field(fields, "negated") else None
    return Entry(row, question, text_field(fields, "rule_id").strip().lower(), quote, spans, negated)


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


def match_entries(entries: list[Entry], asked: Iterable[tuple[str, str, str]]) -> Corrections:
    """Tie each entry to the data, given as (rule_id, rule text, question). One that fits nothing is an error."""
    wanted = {loosely(entry.question) for entry in entries}
    places: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)
    for identity, text, question in asked:
        if (loose := loosely(question)) in wanted:
            places[loose][identity, question] = text
    found: Corrections = defaultdict(dict)
    first_rows: dict[tuple[str, str], Row] = {}
    for entry in entries:
        for (identity, question), correction in _match(entry, places[loosely(entry.question)]).items():
            earlier = first_rows.setdefault((identity, question), entry.row)
            if found[identity].setdefault(question, correction) != correction:
                raise entry.error(f"{earlier.position} says otherwise for the same question. Keep one of the two.")
    return dict(found)


def _match(entry: Entry, places: Mapping[tuple[str, str], str]) -> dict[tuple[str, str], Correction]:
    texts = {place: text for place, text in places.items() if entry.rule_id in ("", place[0])}
    texts = {place: text for place, text in texts.items() if place[1] == entry.question} or texts
    if not texts:
        where = f"the rule text {entry.rule_id}" if entry.rule_id else "the data"
        raise entry.error(f"{where} has no such question. Copy it, and its rule_id, from review.csv or alignments/.")
    if entry.quote and entry.quote.lower() != NO_CONDITION:
        return _match_quote(entry, texts)
    if entry.spans and len(set(texts.values())) > 1:
        raise entry.error("several rule texts have this question. Add its 'rule_id'.")
    text = next(iter(texts.values()))
    for start, end in entry.spans or ():
        if not (0 <= start < end <= len(text) and re.search(r"\w", text[start:end])):
            raise entry.error(f"({start}, {end}) holds no word of the rule text, which has {len(text)} characters.")
    return dict.fromkeys(texts, Correction(entry.spans or [], entry.negated))


def _match_quote(entry: Entry, texts: Mapping[tuple[str, str], str]) -> dict[tuple[str, str], Correction]:
    found = {place: spans for place, text in texts.items() if (spans := find_quote(text, entry.quote))}
    if not found or not re.search(r"\w", entry.quote):
        raise entry.error(f"the rule text does not have these words. Copy them from it, or write {NO_CONDITION}.")
    if (most := max(map(len, found.values()))) > 1:
        raise entry.error(f"the quote is ambiguous: it is in the rule text {most} times. Quote more words.")
    return {place: Correction(spans, entry.negated) for place, spans in found.items()}
