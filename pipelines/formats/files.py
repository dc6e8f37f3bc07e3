"""Opens each input file with its format, ours or a user's, and gives its rows."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from clausewise.plugins import guarded
from pipelines.formats.columns import LOG_NEEDS, RECORD_NEEDS, FieldNames, Needs
from pipelines.formats.registry import Format, RowReader, data_suffixes, format_of
from pipelines.formats.rows import Row, record_row
from pipelines.formats.rule_search import FindRule
from pipelines.formats.sources import Source, open_sources

_END = object()


def data_sources(
    files: Iterable[Path],
    columns: Mapping[str, str],
    root: Path | None = None,
    forced: str | None = None,
    needs: Needs = (),
    find_rule: FindRule | None = None,
) -> Iterator[tuple[Source, Format]]:
    """Each file or zip member with its format. `root` is the path that the user gave, and `forced` is --format.

    `needs` are the columns that a table must have, if it holds something other than dialogues. With `find_rule`,
    dialogues need no column for their rule text.
    """
    for source in open_sources(files, data_suffixes(forced), root, any_suffix=bool(forced)):
        input_format = format_of(source.path.name, forced)
        assert input_format, "open_sources keeps only the formats' suffixes"
        if input_format.rows == "blocks":
            raise ClausewiseError(f"--format {forced} reads documents, which hold no dialogues. Leave it out.")
        names = FieldNames(columns, needs or (LOG_NEEDS if input_format.rows == "turns" else RECORD_NEEDS))
        names.needs_rule = find_rule is None
        yield dataclasses.replace(source, names=names, find_rule=find_rule), input_format


def file_rows(source: Source, input_format: Format) -> Iterator[Row]:
    """The file's rows, with their fields under our names."""
    plugin = input_format.plugin
    read: RowReader = plugin.load()
    records = read(source) if plugin.is_built_in else _users_records(read, source, str(plugin))
    for number, record in enumerate(records, 1):
        yield record if isinstance(record, Row) else record_row(source, f"record {number}", record)


def _users_records(read: RowReader, source: Source, name: str) -> Iterator[Any]:
    """A failure in the user's code becomes a message that names their line and the file that it was reading."""
    records = guarded(lambda _: iter(read(source) or ()), name)(source.path.name)
    advance = guarded(lambda _: next(records, _END), name)
    while (record := advance(source.path.name)) is not _END:
        yield record
