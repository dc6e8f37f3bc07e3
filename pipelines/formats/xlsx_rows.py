"""The `xlsx` format: every sheet of a workbook that has the header."""

import io
import itertools
import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import openpyxl
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.datetime import to_excel
from openpyxl.utils.escape import unescape
from xlfmt import format_value

from clausewise.errors import ClausewiseError
from pipelines.formats.header import HEADER_WITHIN, Cells, find_header, missing_columns, no_header, rows_under
from pipelines.formats.rows import Row
from pipelines.formats.sources import Source, open_zip, unpacking

_FORMULA_TAG = re.compile(rb"<(?:\w+:)?f[\s/>]")
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=.([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})")
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_ASIAN_DATES = {*range(27, 37), *range(50, 59)}
"""Built-in formats that openpyxl takes for General, which would give a count of days."""
_LOCAL_DATES = {"mm-dd-yy": "d mmmm yyyy", "m/d/yy h:mm": "d mmmm yyyy h:mm"}
"""Excel shows these built-in formats in the order of the reader's country, which the file does not record."""


def xlsx_rows(source: Source) -> Iterator[Row]:
    """The rows under each sheet's header, as they are shown. A formula gives the value that was saved with it."""
    names = source.names
    heads: list[list[str]] = []
    has_header = False
    for title, rows in _worksheets(source):
        head = list(itertools.islice(rows, HEADER_WITHIN))
        candidates = [row.cells for row in head]
        heads += candidates
        index = find_header(candidates, names)
        if index is not None:
            has_header = True
            body = itertools.chain(head[index + 1 :], rows)
            yield from rows_under(candidates[index], body, source, f"sheet {title!r}, row")
        elif any(len(missing_columns(cells, names)) == 1 < len(names.needs) - 1 for cells in candidates):
            # A sheet of notes is skipped, but one that lacks a single column holds data.
            raise no_header(f"{source}, sheet {title!r},", candidates, names)
    if not has_header:
        raise no_header(source, heads, names)


def _worksheets(source: Source) -> Iterator[tuple[str, Iterator[Cells]]]:
    with source.binary() as file:
        content = file.read()
    if content.startswith(_OLD_CONTAINER):
        raise ClausewiseError(f"{source} is encrypted, or in Excel's old format. Save it as .xlsx with no password.")
    with unpacking(str(source)), open_zip(io.BytesIO(content), str(source)) as archive:
        has_formulas, merged = False, {}
        for name in archive.namelist():
            part = archive.read(name)
            has_formulas |= name.endswith(".xml") and bool(_FORMULA_TAG.search(part))
            merged[name] = [area.decode() for area in _MERGED.findall(part)]
    try:
        values = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        # openpyxl gives a cell's saved value or its formula, never both.
        formulas = openpyxl.load_workbook(io.BytesIO(content), read_only=True) if has_formulas else None
    except (KeyError, OSError, SyntaxError, ValueError) as error:
        raise _unreadable(source, error) from error
    for sheet in values.worksheets:
        rows = _cells(source, sheet, formulas[sheet.title] if formulas else None)
        # In read-only mode, which alone streams, openpyxl does not say which cells are merged.
        yield sheet.title, _with_merged_cells(rows, merged[sheet._worksheet_path])


def _cells(source: Source, sheet: Any, formula_sheet: Any) -> Iterator[Cells]:
    formula_rows = _sheet_rows(formula_sheet) if formula_sheet else itertools.repeat(())
    try:
        for number, (cells, formulas) in enumerate(zip(_sheet_rows(sheet), formula_rows, strict=False), 1):
            texts = [_shown(cell) for cell in cells]
            faults = list(itertools.starmap(_fault, itertools.zip_longest(cells, formulas, texts)))
            yield Cells(number, [text or "" for text in texts], faults=faults)
    except (SyntaxError, ValueError, IndexError) as error:
        raise _unreadable(source, error) from error


def _shown(cell: Any) -> str | None:
    """The cell as a wide column shows it, or None if its format gives no text for its value."""
    if cell.value is None or isinstance(cell.value, str):
        return unescape(cell.value or "")
    code = cell.number_format
    if code.lower() in ("general", "@") and type(cell.value) in (int, float):
        if cell.style_array.numFmtId in _ASIAN_DATES:
            return None
        # Excel keeps 15 digits. It would show a long id as 1.23457E+11, and so make two ids one.
        return str(cell.value) if isinstance(cell.value, int) else f"{cell.value:.15g}"
    try:
        value = to_excel(cell.value) if isinstance(cell.value, timedelta) else cell.value
        text = format_value(value, _LOCAL_DATES.get(code, code)).strip()
    except (ArithmeticError, ValueError):
        return None
    return text if text.strip("#") else None


def _with_merged_cells(rows: Iterator[Cells], areas: list[str]) -> Iterator[Cells]:
    """A cell that is merged downwards stands on each of its rows that holds anything else."""
    starting: dict[int, list[tuple[int, int]]] = {}
    for column, first_row, _, last_row in map(range_boundaries, areas):
        starting.setdefault(first_row, []).append((column, last_row))
    spanning: dict[int, tuple[int, str]] = {}
    for row in rows:
        for column, (last_row, text) in spanning.items():
            if row.number <= last_row and any(row.cells):
                row.cells.extend([""] * (column - len(row.cells)))
                row.cells[column - 1] = text
        for column, last_row in starting.get(row.number, []):
            spanning[column] = last_row, "".join(row.cells[column - 1 : column])
        yield row


def _sheet_rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some writers record too small a size, which would drop rows.
    return sheet.iter_rows()


def _fault(cell: Any, formula: Any, shown: str | None) -> str | None:
    if shown is None:
        return f"holds {cell.value}, which its number format hides or cannot show. Give the cell another format."
    if cell.data_type == "e":
        return f"holds the error {cell.value}. Mend the cell."
    # A formula whose saved value is the empty text has no value either, but has the type `str`.
    if formula is not None and formula.data_type == "f" and cell.value is None and cell.data_type != "str":
        return "is a formula with no saved value. Save the file from a spreadsheet, or store the cell as text."
    return None


def _unreadable(source: Source, error: Exception) -> ClausewiseError:
    return ClausewiseError(f"{source} is not a readable workbook ({error}). Save it again as .xlsx.")
