"""Sorts a PDF page's runs into lines and tables. A table is drawn cell by cell, with or without rules."""

import dataclasses
import itertools
from typing import NamedTuple

from pipelines.formats.documents.pdf_runs import Run

_TALLEST_ROW = 14
"""In lines. Anything taller is a column of the page."""

Cell = list[Run]


class Table(NamedTuple):
    """Rows of cells, each a list of its lines."""

    rows: list[list[Cell]]
    top: float


def lines_and_tables(runs: list[Run]) -> list[Run | Table]:
    """The page in reading order: from the top down, or as it is drawn if it has columns."""
    bands: list[list[Run | Table]] = []
    for is_cells, group in itertools.groupby(_rows(runs), lambda row: len(row) > 1):
        rows = list(group)
        if is_cells and (table := _table(rows)):
            bands.append([table])
        else:
            bands += [[*_lines([run for cell in row for run in cell])] for row in rows]
    lines = sorted((band[0] for band in bands if isinstance(band[0], Run)), key=lambda line: line.top)
    side_by_side = sum(
        below.top < above.bottom and (below.left > above.right or above.left > below.right)
        for above, below in itertools.pairwise(lines)
    )
    if side_by_side <= 2:
        bands.sort(key=lambda band: band[0].top)
    return [part for band in bands for part in band]


def _rows(runs: list[Run]) -> list[list[Cell]]:
    """A line of prose is a row with one cell."""
    rows: list[list[Cell]] = []
    for run in runs:
        row = rows[-1] if rows else []
        if len(row) > 1 and _is_next_line(row[-1][-1], run) and run.left > _right(row[-2]):
            row[-1].append(run)
        elif row and run.left > _right(row[-1]) and _is_beside(row, run):
            if len(row) == 1:
                _take_first_cells_lines(rows, run)
            rows[-1].append([run])
        else:
            rows.append([[run]])
    return rows


def _is_beside(row: list[Cell], run: Run) -> bool:
    bottom = max(cell[-1].bottom for cell in row)
    return 0.2 * run.size < bottom - run.top < _TALLEST_ROW * 1.2 * run.size


def _is_next_line(above: Run, run: Run) -> bool:
    return 0.5 * run.size < run.top - above.top < 2.3 * run.size and run.left < above.right and above.left < run.right


def _take_first_cells_lines(rows: list[list[Cell]], beside: Run) -> None:
    """Until the second cell comes, the lines of the first look like prose. The second may be centred on them."""
    cell = rows[-1][0]
    centred_top = beside.top - (cell[-1].bottom - beside.bottom)
    while len(rows) > 1 and len(rows[-2]) == 1:
        above = rows[-2][0][-1]
        is_inside = above.bottom > beside.top + 1
        is_centred = above.top > centred_top - 1 and cell[0].top - above.top < 1.6 * above.size
        if above.right > beside.left or above.top > cell[0].top or not (is_inside or is_centred):
            return
        cell[:0] = rows.pop(-2)[0]


def _table(rows: list[list[Cell]]) -> Table | None:
    """None unless the cells of several rows fall into the same columns."""
    widest = max(map(len, rows))
    full = [row for row in rows if len(row) == widest]
    edges = [(min(_left(cell) for cell in cells), max(map(_right, cells))) for cells in zip(*full, strict=True)]
    if len(rows) < 2 or any(left < right for (_, right), (left, _) in itertools.pairwise(edges)):
        return None
    grid: list[list[Cell]] = [[[] for _ in edges] for _ in rows]
    for row, columns in zip(rows, grid, strict=True):
        for cell in row:
            overlaps = [min(right, _right(cell)) - max(left, _left(cell)) for left, right in edges]
            columns[overlaps.index(max(overlaps))] += cell
    return Table(grid, rows[0][0][0].top)


def _lines(runs: list[Run]) -> list[Run]:
    lines: list[Run] = []
    for run in runs:
        if lines and (last := lines[-1]).is_level_with(run) and run.left >= last.right:
            text = " ".join(filter(None, [last.text, run.marker.strip("*"), run.text]))
            lines[-1] = dataclasses.replace(
                last,
                text=text,
                right=run.right,
                is_bold=run.is_bold and (last.is_bold or not any(map(str.isalpha, last.text))),
                footnotes=last.footnotes + run.footnotes,
            )
        else:
            lines.append(run)
    return lines


def _left(cell: Cell) -> float:
    return min(run.left for run in cell)


def _right(cell: Cell) -> float:
    return max(run.right for run in cell)
