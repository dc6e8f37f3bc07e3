"""Finds the place of sideways and slanted text among the rest of its page."""

import dataclasses

from pdfminer.utils import Point

from pipelines.formats.documents.pdf.ink import turned
from pipelines.formats.documents.pdf.runs import Run, Sheet, visual_lines

_LONGEST_HEADER = 40


def nearest_run(sheet: Sheet, main: Sheet) -> Run:
    """The run of the main sheet that is most nearly level with the middle of a turned sheet's first run."""
    first = sheet.runs[0]
    _, down = _place((first.left + first.right) / 2, first, sheet, main)
    return min(main.runs, key=lambda run: abs(run.top - down))


def stand_headers_up(sheet: Sheet, main: Sheet) -> None:
    """Move the turned headers of a table's columns onto the main sheet, as a row of that table."""
    lines = visual_lines(main.runs)
    for above, line in zip([[], *lines], lines, strict=False):
        headers = {}
        for run in sheet.runs:
            across, down = max((_place(end, run, sheet, main) for end in (run.left, run.right)), key=lambda end: end[1])
            is_over = line[0].right < across and 0 < line[0].top - down < 3 * run.size
            if len(line) > 1 and is_over and len(run.text) <= _LONGEST_HEADER and not (above and above[0].top > down):
                left, right = across - run.size / 2, across + run.size / 2
                headers[run] = dataclasses.replace(run, left=left, right=right, top=down - run.size)
        if len(headers) < len(line) - 1 or not headers:
            continue
        row: list[Run] = []
        for header in sorted(
            headers.values(), key=lambda run: run.left, reverse=(sheet.angle - main.angle) % 360 > 180
        ):
            if row and abs(header.left - row[-1].left) < 1.35 * header.size:
                row[-1].text += f" {header.text}"
            else:
                row.append(header)
        if (
            len(above) == 1
            and above[0].right < min(run.left for run in row)
            and row[0].top - above[0].top < 3 * row[0].size
        ):
            main.runs.remove(above[0])
            row.append(dataclasses.replace(above[0], top=row[0].top))
        place = min(map(main.runs.index, line))
        main.runs[place:place] = sorted(row, key=lambda run: run.left)
        sheet.runs = [run for run in sheet.runs if run not in headers]


def _place(along: float, run: Run, sheet: Sheet, main: Sheet) -> Point:
    """Where a point of a run's middle line is on the main sheet. `turned` is its own inverse."""
    on_page = turned((along + sheet.frame.left, run.top + run.size / 2 + sheet.frame.top), sheet.angle)
    across, down = turned(on_page, main.angle)
    return across - main.frame.left, down - main.frame.top
