"""SCONE's files: a line is an id, a state, and five instructions, each with the state after it."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from clausewise.errors import ClausewiseError
from model.flow.scone.episodes import STEPS
from model.flow.scone.worlds import Action, State, World
from pipelines.formats.sources import Source, check_text

_CELLS = 2 + 2 * STEPS
_STATE = re.compile(r"\s*\d+:\S")


class Story(NamedTuple):
    id: str
    start: str
    instructions: list[str]
    states: list[str | None]
    """None where the file gives no readable state."""
    actions: list[Action | None]
    """None where no action explains a step."""


def read_stories(source: Source, world: World, split: str) -> Iterator[Story]:
    """Outside train, later states only score the predictions, so they may be wrong or missing."""
    has_begun = False
    with source.text() as file:
        for number, line in enumerate(source.lines(file), 1):
            # A title, a header or an empty row has no state.
            if not re.search(r"\d:\S", line) and not (has_begun and line.strip(' \t\n"')):
                continue
            has_begun = True
            try:
                yield _story(_cells(check_text(line, "it").rstrip("\n")), world, is_train=split == "train")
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


def _story(cells: list[str], world: World, is_train: bool) -> Story:
    identity, start, instructions, later = cells[0], world.parse(cells[1]), cells[2::2], cells[3::2]
    if not identity or not all(instructions):
        raise ClausewiseError("its id or one of its instructions is empty. Fill it in.")

    def parse(text: str) -> State | None:
        try:
            return world.parse(text)
        except ClausewiseError:
            if is_train:
                raise
            return None

    states: list[State | None] = []
    actions: list[Action | None] = []
    for text in later:
        before, after = states[-1] if states else start, parse(text)
        actions.append(None if before is None or after is None else world.action_between(before, after))
        # A blank is Tangrams with no shape left only where an action leads to that.
        states.append(after if text or actions[-1] else None)
    if is_train and None in actions:
        step = actions.index(None) + 1
        raise ClausewiseError(f"no one {world.name} action gives the state after instruction {step}. Correct it.")
    written = [None if state is None else world.write(state) for state in states]
    return Story(identity, world.write(start), instructions, written, actions)
