"""The `csv` format: cells separated by commas, semicolons, tabs or bars."""

import csv
import itertools
from collections.abc import Iterable, Iterator

from clausewise.errors import ClausewiseError
from pipelines.formats import limits
from pipelines.formats.header import HEADER_WITHIN, Cells, find_header, no_header, rows_under
from pipelines.formats.rows import Row
from pipelines.formats.sources import Source

_SEPARATORS = ",;\t|"


def csv_rows(source: Source) -> Iterator[Row]:
    """The rows under the header. The separator is the one that makes a header of some line."""
    csv.field_size_limit(limits.LINE_CHARACTERS)
    with source.text() as file:
        lines = source.lines(file)
        head = list(itertools.islice(lines, HEADER_WITHIN))
        if any("\x00" in line for line in head):
            raise ClausewiseError(f"{source} is not a text file. Save it as CSV with the UTF-8 encoding, or as .xlsx.")
        readings = [
            (index, separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
            for index, line in enumerate(head)
            for separator in _SEPARATORS
        ]
        candidates = [cells for *_, cells in readings]
        chosen = find_header(candidates, source.names)
        if chosen is None:
            raise no_header(source, candidates, source.names)
        index, separator, header = readings[chosen]
        spaced = f"{separator} " in head[index]
        body = _parse(source, itertools.chain(head[index + 1 :], lines), separator, spaced, index + 2)
        yield from rows_under(header, body, source, "row")


def _parse(source: Source, lines: Iterable[str], separator: str, spaced: bool, number: int) -> Iterator[Cells]:
    last = ""

    def watched() -> Iterator[str]:
        nonlocal last
        for last in lines:  # noqa: UP028
            yield last

    try:
        for cells in csv.reader(watched(), delimiter=separator, skipinitialspace=spaced, strict=True):
            yield Cells(number, cells, may_be_cut=not last.endswith("\n"))
            number += 1
    except csv.Error as error:
        raise ClausewiseError(
            f"{source}, row {number}: a quoted cell is cut off or has a stray quote ({error}). "
            "Export the file again, or double the quotes inside the cell."
        ) from None
