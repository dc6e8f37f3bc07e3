"""Draws the parts of PDF pages that `document_files.pdf` puts together."""

import math
import textwrap

from document_files import LEFT, text, width


def lines(passage, left=LEFT, top=100, letters=40, step=12):
    """The operators for each line of wrapped text. An empty line of the passage leaves a gap."""
    wrapped = [line for part in passage.split("\n") for line in textwrap.wrap(part, letters) or [""]]
    return [text(line, left, top + step * index) if line else "" for index, line in enumerate(wrapped)]


def pieces(*parts, left=LEFT, top=100):
    """The operators for each part of one line."""
    return [text(part, left + width("".join(parts[:index])), top) for index, part in enumerate(parts)]


def rule(left, top, right, bottom=None):
    return f"{left} {792 - top} m {right} {792 - (bottom or top)} l S "


def box(left, top, across, down, grey=0):
    return f"q {grey} g {left} {792 - top - down} {across} {down} re f Q "


def turn(operators, degrees, about=(306, 396)):
    """The same drawing, turned anticlockwise about a point that is measured from the top left."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    x, y = about[0], 792 - about[1]
    matrix = (cos, sin, -sin, cos, x - x * cos + y * sin, y - x * sin - y * cos)
    return f"q {' '.join(f'{value:.4f}' for value in matrix)} cm {operators} Q "


def cells(rows, lefts=(LEFT, 220, 320), top=130, step=16, bold=(0,)):
    """The operators for each cell of each row. The rows whose numbers are in `bold` are bold."""
    return [
        [
            text(cell, x, top + step * index, bold=index in bold) if cell else ""
            for cell, x in zip(row, lefts, strict=False)
        ]
        for index, row in enumerate(rows)
    ]


def drawn(parts):
    """Operators, or lists of them, in their order."""
    return parts if isinstance(parts, str) else "".join(map(drawn, parts))


def markdown(rows):
    """The table that these rows should give."""
    header, *body = ([*row, *[""] * (max(map(len, rows)) - len(row))] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))
