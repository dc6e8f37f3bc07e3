"""Rows of a CSV, TSV or xlsx file. Every cell is text, and the header is wherever its column names are."""

import csv
import io
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError, shorten
from pipelines.formats import limits
from pipelines.formats.rows import FieldNames, Row
from pipelines.formats.sources import Source, open_zip

Required = Sequence[Sequence[str]]
"""The columns that a header must have, each as its alternatives."""

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 100


class _Cells(NamedTuple):
    number: int
    cells: list[str]
    may_be_cut: bool = False


def sheet_rows(source: Source, names: FieldNames, required: Required) -> Iterator[Row]:
    if source.suffix == ".xlsx":
        return _workbook_rows(source, names, required)
    return _delimited_rows(source, names, required)


def _delimited_rows(source: Source, names: FieldNames, required: Required) -> Iterator[Row]:
    csv.field_size_limit(limits.LINE_CHARACTERS)
    with source.text() as file:
        lines = source.lines(file)
        head = list(itertools.islice(lines, _HEADER_WITHIN))
        if any("\x00" in line for line in head):
            raise ClausewiseError(f"{source} is not a text file. Save it as CSV with the UTF-8 encoding, or as .xlsx.")
        readings = [
            (index, separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
            for index, line in enumerate(head)
            for separator in _SEPARATORS
        ]
        found = _find_header([cells for *_, cells in readings], names, required)
        if found is None:
            raise _no_header(source, [cells for *_, cells in readings], names, required)
        index, separator, header = readings[found]
        spaced = f"{separator} " in head[index]
        body = _parse(source, itertools.chain(head[index + 1 :], lines), separator, spaced, index + 2)
        yield from _rows(source, "row", header, body, names)


def _parse(source: Source, lines: Iterable[str], separator: str, spaced: bool, number: int) -> Iterator[_Cells]:
    last = ""

    def watched() -> Iterator[str]:
        nonlocal last
        for last in lines:  # noqa: UP028
            yield last

    try:
        for cells in csv.reader(watched(), delimiter=separator, skipinitialspace=spaced, strict=True):
            yield _Cells(number, cells, may_be_cut=not last.endswith("\n"))
            number += 1
    except csv.Error as error:
        raise ClausewiseError(
            f"{source}, row {number}: a quoted cell is cut off or has a stray quote ({error}). "
            "Export the file again, or double the quotes inside the cell."
        ) from None


def _workbook_rows(source: Source, names: FieldNames, required: Required) -> Iterator[Row]:
    heads: list[list[str]] = []
    has_header = False
    for title, rows in _worksheets(source):
        head = list(itertools.islice(rows, _HEADER_WITHIN))
        heads += [row.cells for row in head]
        found = _find_header([row.cells for row in head], names, required)
        if found is not None:
            has_header = True
            body = itertools.chain(head[found + 1 :], rows)
            yield from _rows(source, f"sheet {title!r}, row", head[found].cells, body, names)
        elif any(len(_missing(row.cells, names, required)) == 1 < len(required) - 1 for row in head):
            # A sheet of notes is skipped, but one that lacks a single column holds data.
            raise _no_header(f"{source}, sheet {title!r},", [row.cells for row in head], names, required)
    if not has_header:
        raise _no_header(source, heads, names, required)


def _worksheets(source: Source) -> Iterator[tuple[str, Iterator[_Cells]]]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    def unreadable(error: Exception) -> ClausewiseError:
        return ClausewiseError(f"{source} is not a readable workbook ({error}). Save it again as .xlsx.")

    def cells(sheet: Any) -> Iterator[_Cells]:
        sheet.reset_dimensions()  # Some writers record too small a size, which would drop rows.
        try:
            for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
                yield _Cells(number, ["" if value is None else unescape(str(value)) for value in values])
        except (SyntaxError, ValueError, IndexError) as error:
            raise unreadable(error) from error

    with source.binary() as file:
        content = io.BytesIO(file.read())
        open_zip(content, str(source))
        try:
            workbook = openpyxl.load_workbook(content, read_only=True, data_only=True)
        except (KeyError, OSError, SyntaxError, ValueError) as error:
            raise unreadable(error) from error
    return ((sheet.title, cells(sheet)) for sheet in workbook.worksheets)


def _missing(cells: Sequence[str], names: FieldNames, required: Required) -> list[Sequence[str]]:
    present = {names[cell] for cell in cells if len(cell) < 200}
    wanted = [*required, *([ours] for ours in names.columns if [ours] not in map(list, required))]
    return [alternatives for alternatives in wanted if present.isdisjoint(alternatives)]


def _find_header(candidates: Sequence[Sequence[str]], names: FieldNames, required: Required) -> int | None:
    return next((index for index, cells in enumerate(candidates) if not _missing(cells, names, required)), None)


def _no_header(source: object, candidates: list[list[str]], names: FieldNames, required: Required) -> ClausewiseError:
    filled = [cells for cells in candidates if any(cell.strip() for cell in cells)]
    if not filled:
        return ClausewiseError(f"{source} is empty. Export it again, with a header and rows.")
    # The header is the likeliest row: the one with most of our names, or else with most short cells.
    best = min(filled, key=lambda cells: (len(_missing(cells, names, required)), -sum(0 < len(c) < 30 for c in cells)))
    missing = [" or ".join(repr(names.columns.get(name, name)) for name in m) for m in _missing(best, names, required)]
    return ClausewiseError(
        f"{source} has no column {', and no '.join(missing)}. Its header seems to be {shorten(best, 200)}. "
        "Rename the columns; for a dialogue log, --columns can map them."
    )


def _rows(source: Source, place: str, header: list[str], body: Iterable[_Cells], names: FieldNames) -> Iterator[Row]:
    columns = [names[cell] for cell in header]
    for column in filter(None, columns):
        if columns.count(column) > 1:
            raise ClausewiseError(f"{source} has two columns that mean {column!r}. Remove or rename one.")
    width = max(index for index, column in enumerate(columns) if column) + 1
    for number, cells, may_be_cut in body:
        if cells == header or not any(cell.strip() for cell in cells):
            continue
        fields = dict(zip(columns, itertools.chain(cells, itertools.repeat("")), strict=False))
        problem = None
        if any(cell.strip() for cell in cells[len(columns) :]):
            fields["extra_cells"] = str(cells[len(columns) :])
            problem = (
                f"the row has {len(cells)} cells and the header {len(columns)}. Quote cells that hold a separator."
            )
        elif may_be_cut and len(cells) < width:
            problem = f"the file seems cut off: its last row stops before {columns[len(cells)]!r}. Export it again."
        yield Row(source, f"{place} {number}", fields, problem)
