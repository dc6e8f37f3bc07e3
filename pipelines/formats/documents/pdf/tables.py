"""Sorts a PDF page's runs into lines and tables. A table is drawn cell by cell, with or without rules."""

import dataclasses
import itertools
from typing import NamedTuple

from clausewise.errors import shorten
from pipelines.formats.documents.blocks import Block
from pipelines.formats.documents.pdf.ink import Box
from pipelines.formats.documents.pdf.runs import Run, spans

_TALLEST_ROW = 14
"""In lines. Anything taller is a column of the page."""

Cell = list[Run]
Row = list[Cell]


class Table(NamedTuple):
    """Rows of cells, each a list of its lines."""

    rows: list[Row]
    top: float
    repeated: list[Run]
    """Its header, as later pages have it again."""


def lines_and_tables(runs: list[Run], shapes: list[Box]) -> list[Run | Table]:
    """The page in reading order: from the top down, or as it is drawn if it has columns."""
    bands: list[list[Run | Table]] = []
    for rows in _stretches(_rows(runs)):
        if table := _table(rows, shapes):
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


def _rows(runs: list[Run]) -> list[Row]:
    """A line of prose is a row with one cell."""
    rows: list[Row] = []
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


def _is_beside(row: Row, run: Run) -> bool:
    bottom = max(cell[-1].bottom for cell in row)
    return 0.2 * run.size < bottom - run.top < _TALLEST_ROW * 1.2 * run.size


def _is_next_line(above: Run, run: Run) -> bool:
    return 0.5 * run.size < run.top - above.top < 2.3 * run.size and run.left < above.right and above.left < run.right


def _take_first_cells_lines(rows: list[Row], beside: Run) -> None:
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


def _stretches(rows: list[Row]) -> list[list[Row]]:
    """Each line of prose alone, and rows of cells together, with the group labels and wrapped lines among them."""
    stretches: list[list[Row]] = []
    for index, row in enumerate(rows):
        last = stretches[-1] if stretches else []
        if (
            last
            and len(last[0]) > 1
            and (
                len(row) > 1
                or _is_wrapped(last[-1], row)
                or _is_close(last[-1], row, _pitch(last))
                or _is_inside(last, rows[index:])
            )
        ):
            last.append(row)
        else:
            stretches.append([row])
    return stretches


def _is_inside(above: list[Row], rest: list[Row]) -> bool:
    """Whether the first of the `rest`, a lone cell, has more rows of the same table under it, and no new header."""
    count = next((index for index, row in enumerate(rest[:4]) if len(row) > 1), 0)
    header, label, below = above[0], rest[0][0][0], rest[count]
    steps = [_step(upper, lower) for upper, lower in itertools.pairwise([above[-1], *rest[: count + 1]])]
    if not count or not all(0 < step < 3.5 * label.size for step in steps):
        return False
    if _is_bold(header):
        is_new = _is_bold(below)
    else:
        is_new = label.size > 1.1 * header[0][0].size or (any(map(_has_figures, above)) and not _has_figures(below))
    is_prose = label.text.endswith(".") and len(spans([label, *(cell[0] for cell in header)])) < len(header)
    return not is_new and not is_prose and len(_edges([*above, below])) == max(len(_edges(above)), len(below))


def _is_wrapped(above: Row, row: Row) -> bool:
    """Whether each cell goes on with the words of the one above it, as when a table is drawn line by line."""
    ends = [cell[-1] for cell in above]
    if not above or row[0][0].marker or not 0 < _step(above, row) < 1.5 * row[0][0].size:
        return False
    return all(
        len(spans([line, *ends])) == len(ends)
        and any(_is_next_line(end, line) and end.runs_on_to(line) for end in ends)
        for line, *_ in row
    )


def _pitch(rows: list[Row]) -> float:
    """The least step down to a new row that has all its cells."""
    widest = max(map(len, rows))
    return min(
        (_step(a, b) for a, b in itertools.pairwise(rows) if len(b) == widest and not _is_wrapped(a, b)), default=0
    )


def _is_close(above: Row, row: Row, pitch: float) -> bool:
    """Whether each cell is nearer to one above it than the table's rows are to each other."""
    reach = min(1.5 * row[0][0].size, 0.87 * pitch)
    return all(any(_is_next_line(a[-1], b[0]) and _step([a], [b]) < reach for a in above) for b in row)


def _edges(rows: list[Row]) -> list[tuple[float, float]]:
    """The columns' left and right edges. There are none unless the cells fall into the same columns."""
    widest = max(map(len, rows))
    full = [row for row in rows if len(row) == widest]
    edges = [(min(_left(cell) for cell in cells), max(map(_right, cells))) for cells in zip(*full, strict=True)]
    if all(left >= right for (_, right), (left, _) in itertools.pairwise(edges)):
        return edges
    edges = spans(run for row in full for cell in row for run in cell)  # Every row may have an empty cell.
    return edges if len(edges) > widest else []


def _table(rows: list[Row], shapes: list[Box]) -> Table | None:
    edges = _edges(rows)
    if sum(len(row) > 1 for row in rows) < 2 or not edges:
        return None
    pitch = _pitch(rows)
    grid: list[Row] = []
    for above, row in zip([[], *rows], rows, strict=False):
        if len(row) == len(edges):
            # A whole row in lower case is a row, unless it finishes phrases that began with a capital.
            has_begun = bool(grid) and all(cell and " " in cell[-1].text for cell in grid[-1])
            is_rest = has_begun and grid[-1][0][0].text[0].isupper() and _is_wrapped(above, row)
        else:
            is_rest = _is_close(above, row, pitch) or _is_wrapped(above, row)
        if not is_rest or _is_bold(above) != _is_bold(row):
            grid.append([[] for _ in edges])
        for cell in row:
            overlaps = [min(right, _right(cell)) - max(left, _left(cell)) for left, right in edges]
            lines = [dataclasses.replace(line, text=line.marked_text) for line in cell]
            best = overlaps.index(max(overlaps))
            is_aligned = abs(edges[best][0] - _left(cell)) < 1 or abs(edges[best][1] - _right(cell)) < 1
            if len(row) == 1 and not is_rest and not is_aligned:
                best = 0  # A group's label, which may be long or centred.
            spanned = _spanned(cell, row, edges) if 1 < len(row) < len(edges) else []
            for column in spanned or [best]:
                grid[-1][column] += lines
    _fill_merged_cells(grid, edges, shapes)
    return Table(grid, rows[0][0][0].top, [])


def _spanned(cell: Cell, row: Row, edges: list[tuple[float, float]]) -> list[int]:
    """The columns that a cell reaches into. One that is centred between two has the empty ones on both sides too."""
    reached = [
        [column for column, (left, right) in enumerate(edges) if left < _right(own) and _left(own) < right]
        for own in row
    ]
    own = reached.pop(row.index(cell))
    free = set(range(len(edges))).difference(*reached)
    after = sum(right <= _left(cell) for _, right in edges)
    if own or after not in range(1, len(edges)):
        return own
    middle, gutter = (_left(cell) + _right(cell)) / 2, (edges[after - 1][1], edges[after][0])
    is_centred = abs(middle - sum(gutter) / 2) < (gutter[1] - gutter[0]) / 3
    pairs = zip(range(after - 1, -1, -1), range(after, len(edges)), strict=False)
    return [column for pair in itertools.takewhile(free.issuperset, pairs) for column in pair if is_centred]


def _fill_merged_cells(grid: list[Row], edges: list[tuple[float, float]], shapes: list[Box]) -> None:
    """In a ruled table, an empty cell that no rule parts from its neighbour has that neighbour's words."""
    rules = [box for box in shapes if min(box.right - box.left, box.bottom - box.top) < 3]
    for box in set(shapes) - set(rules):
        rules += [box._replace(right=box.left), box._replace(left=box.right)]
        rules += [box._replace(bottom=box.top), box._replace(top=box.bottom)]
    across = [(left + right) / 2 for left, right in edges]
    # A cell that spans rows may be centred on them, so a row stands where its highest cell does.
    down = [min(cell[0].top + cell[0].size / 2 for cell in row if cell) for row in grid]
    # A rule under a cell is wider than its column's words. An underline is not.
    under = [
        [any(r.left < left - 1 and right < r.right and top < r.top < bottom for r in rules) for left, right in edges]
        for top, bottom in itertools.pairwise(down)
    ]
    beside = [
        [
            any(left < r.left < right and r.top < y < r.bottom for r in rules)
            for left, right in itertools.pairwise(across)
        ]
        for y in down
    ]
    for row, cells in enumerate(grid):
        if cells[0] and not any(cells[1:]):
            continue  # A group's label.
        for column, cell in enumerate(cells):
            is_ruled = row and any(under[row - 1]) and sum(own[column] for own in under) >= min(2, len(under) - 1) > 0
            if not cell and is_ruled and not under[row - 1][column]:
                cells[column] = grid[row - 1][column]
        for gap in [*range(len(cells) - 1), *reversed(range(len(cells) - 1))]:
            if not beside[row][gap] and sum(own[gap] for own in beside) >= len(grid) / 2:
                cells[gap : gap + 2] = cells[gap] or cells[gap + 1], cells[gap + 1] or cells[gap]
    gapped = [cells for cells in grid[1:] if any(cells[1:]) and not all(cells[1:])]
    # A lone value in the middle of a row may be centred on the empty columns beside it, or belong to its own.
    for cells in gapped if len(gapped) < len(grid[1:]) / 2 and not any(map(any, beside)) else []:
        for before, cell, after, header in zip(cells[1:], cells[2:], cells[3:], grid[0][2:], strict=False):
            if cell and header and not before and not after and abs(_left(cell) - _left(header)) > 0.1:
                doubt = f"a table does not show which columns {shorten(cell[0].text)} stands for"
                cell[0].notes.append(Block(doubt, "warning"))


def _lines(runs: list[Run]) -> list[Run]:
    lines: list[Run] = []
    for run in runs:
        if lines and (last := lines[-1]).is_level_with(run) and run.left >= last.right:
            text = f"{last.text} {run.marked_text}"
            lines[-1] = dataclasses.replace(
                last,
                text=text,
                right=run.right,
                is_bold=run.is_bold and (last.is_bold or not any(map(str.isalpha, last.text))),
                notes=last.notes + run.notes,
            )
        else:
            lines.append(run)
    return lines


def _left(cell: Cell) -> float:
    return min(run.left for run in cell)


def _right(cell: Cell) -> float:
    return max(run.right for run in cell)


def _step(above: Row, row: Row) -> float:
    return min(cell[0].top for cell in row) - max(cell[-1].top for cell in above)


def _is_bold(row: Row) -> bool:
    return all(cell[0].is_bold for cell in row if any(map(str.isalpha, cell[0].text))) and any(
        c[0].is_bold for c in row
    )


def _has_figures(row: Row) -> bool:
    return any(letter.isdigit() for cell in row for line in cell for letter in line.text)
