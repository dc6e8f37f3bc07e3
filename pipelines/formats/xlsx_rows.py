"""The `xlsx` format: every sheet of a workbook that has the header."""

import io
import itertools
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from clausewise.errors import ClausewiseError
from pipelines.formats.header import HEADER_WITHIN, Cells, find_header, missing_columns, no_header, rows_under
from pipelines.formats.rows import Row
from pipelines.formats.sources import Source, open_zip

_FORMULA_TAG = re.compile(rb"<(?:\w+:)?f[\s/>]")


def xlsx_rows(source: Source) -> Iterator[Row]:
    """The rows under each sheet's header, as text. A formula gives the value that was saved with it."""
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
    import openpyxl

    with source.binary() as file:
        content = file.read()
    has_formulas = _has_formulas(open_zip(io.BytesIO(content), str(source)))
    try:
        values = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        # openpyxl gives a cell's saved value or its formula, never both.
        formulas = openpyxl.load_workbook(io.BytesIO(content), read_only=True) if has_formulas else None
    except (KeyError, OSError, SyntaxError, ValueError) as error:
        raise _unreadable(source, error) from error
    for sheet in values.worksheets:
        yield sheet.title, _cells(source, sheet, formulas[sheet.title] if formulas else None)


def _has_formulas(archive: zipfile.ZipFile) -> bool:
    return any(_FORMULA_TAG.search(archive.read(name)) for name in archive.namelist() if name.endswith(".xml"))


def _cells(source: Source, sheet: Any, formula_sheet: Any) -> Iterator[Cells]:
    from openpyxl.utils.escape import unescape

    formula_rows = _sheet_rows(formula_sheet) if formula_sheet else itertools.repeat(())
    try:
        for number, (cells, formulas) in enumerate(zip(_sheet_rows(sheet), formula_rows, strict=False), 1):
            texts = ["" if cell.value is None else unescape(str(cell.value)) for cell in cells]
            faults = [_fault(cell, formula) for cell, formula in itertools.zip_longest(cells, formulas)]
            yield Cells(number, texts, faults=faults)
    except (SyntaxError, ValueError, IndexError) as error:
        raise _unreadable(source, error) from error


def _sheet_rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some writers record too small a size, which would drop rows.
    return sheet.iter_rows()


def _fault(cell: Any, formula: Any) -> str | None:
    if cell.data_type == "e":
        return f"holds the error {cell.value}. Mend the cell."
    # A formula whose saved value is the empty text has no value either, but has the type `str`.
    if formula is not None and formula.data_type == "f" and cell.value is None and cell.data_type != "str":
        return "is a formula with no saved value. Save the file from a spreadsheet, or store the cell as text."
    return None


def _unreadable(source: Source, error: Exception) -> ClausewiseError:
    return ClausewiseError(f"{source} is not a readable workbook ({error}). Save it again as .xlsx.")
