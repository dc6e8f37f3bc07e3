"""SCONE's files: a line is an id, a state, and five instructions, each with the state after it."""

import csv
import re
from collections.abc import Iterator

from clausewise.errors import ClausewiseError
from model.flow.datasets.episodes import STEPS
from model.flow.datasets.scone import Scone, Story
from pipelines.formats.sources import Source, check_text

_CELLS = 2 + 2 * STEPS
_STATE = re.compile(r"\s*\d+:\S")


def read_stories(source: Source, dataset: Scone, split: str) -> Iterator[Story]:
    """The stories of one of the domain's files. A bad line is refused by its number."""
    has_begun = False
    with source.text() as file:
        for number, line in enumerate(source.lines(file), 1):
            # A title, a header or an empty row has no state.
            if not re.search(r"\d:\S", line) and not (has_begun and line.strip(' \t\n"')):
                continue
            has_begun = True
            try:
                yield dataset.read_story(_cells(check_text(line, "it").rstrip("\n")), is_train=split == "train")
            except (ClausewiseError, csv.Error) as error:
                raise ClausewiseError(f"{source}, line {number}: {error}") from None


def _cells(line: str) -> list[str]:
    # A spreadsheet wraps some cells in quotes; SCONE's own files leave a quote where the writer typed it.
    cells = [cell.strip() for cell in line.split("\t")]
    cells = [next(csv.reader([cell]))[0] if re.fullmatch(r'"([^"]|"")*"', cell) else cell for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    if len(cells) == 2 + STEPS and all(cell and not _STATE.match(cell) for cell in cells[2:]):
        return [*cells[:2], *(cell for instruction in cells[2:] for cell in (instruction, ""))]
    if len(cells) not in (_CELLS - 1, _CELLS):
        raise ClausewiseError(
            f"it has {len(cells)} cells between tabs. Write an id, a state, and {STEPS} instructions, each followed by "
            "its state."
        )
    return [*cells, ""][:_CELLS]
