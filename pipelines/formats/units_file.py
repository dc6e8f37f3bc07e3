"""A file of units: JSON Lines or Parquet with `rule_id`, `start` and `end`."""

from collections import defaultdict
from collections.abc import Container, Iterator
from pathlib import Path

from clausewise.errors import ClausewiseError, shorten
from pipelines.formats.discovery import find_files, suffix_of
from pipelines.formats.json_rows import json_rows
from pipelines.formats.parquet_rows import parquet_rows
from pipelines.formats.registry import BUILT_IN
from pipelines.formats.rows import Row, required_text
from pipelines.formats.sources import Source
from segmenter.units import Span


def read_units_file(path: Path, rule_ids: Container[str] | None = None) -> dict[str, list[Span]]:
    """Each rule text's offsets, by `rule_id`."""
    offsets = defaultdict(list)
    for row in _rows(path):
        try:
            if row.problem:
                raise ClausewiseError(row.problem)
            rule_id = required_text(row.fields, "rule_id")
            for name in ("start", "end"):
                if type(row.fields.get(name)) is not int:
                    raise ClausewiseError(f"field {name!r} should be an integer, not {shorten(row.fields.get(name))}.")
        except ClausewiseError as error:
            raise row.error(error) from None
        if rule_ids is None or rule_id in rule_ids:
            offsets[rule_id].append((row.fields["start"], row.fields["end"]))
    # One text can stand in two documents, and is then listed twice.
    return {rule_id: list(dict.fromkeys(spans)) for rule_id, spans in offsets.items()}


def _rows(path: Path) -> Iterator[Row]:
    for file in find_files(path, [".parquet"]):
        if suffix_of(file.name) in BUILT_IN["json"].suffixes:
            yield from json_rows(Source(file))
        elif suffix_of(file.name) == ".parquet":
            yield from parquet_rows(Source(file))
        else:
            raise ClausewiseError(f"{file} is the wrong kind of file. A units file is JSON Lines or Parquet.")
