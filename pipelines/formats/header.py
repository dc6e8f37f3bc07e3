"""Turns a spreadsheet's cells into rows. Every cell is text, and the header is wherever its column names are."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from clausewise.errors import ClausewiseError, shorten
from pipelines.formats.columns import COLUMNS, CORRECTION_COLUMNS, RULE_COLUMNS, FieldNames, Needs
from pipelines.formats.rows import Row
from pipelines.formats.rule_search import SUGGESTION
from pipelines.formats.sources import Source

HEADER_WITHIN = 100
_READ = {*COLUMNS, *CORRECTION_COLUMNS}


class Cells(NamedTuple):
    """One line of a spreadsheet."""

    number: int
    cells: list[str]
    may_be_cut: bool = False
    """Whether the file ends here without a line end."""
    faults: Sequence[str | None] = ()
    """For each cell, why its text is not what its author meant, if it is not."""


def missing_columns(cells: Sequence[str], names: FieldNames) -> Needs:
    """The needed columns, and those that --columns maps, which these cells do not name."""
    present = {names[cell] for cell in cells if len(cell) < 200}
    needs = names.needs_of(present)
    mapped = ([ours] for ours in names.columns if [ours] not in map(list, needs))
    return [alternatives for alternatives in [*needs, *mapped] if present.isdisjoint(alternatives)]


def describe_columns(missing: Needs, names: FieldNames) -> str:
    """What follows "has no column" in a message, in the user's names."""
    return ", and no ".join(
        " or ".join(repr(names.columns.get(name, name)) for name in alternatives) for alternatives in missing
    )


def suggest_rules(missing: Needs) -> str:
    """The last sentence of a message about missing columns, if --rules could stand in for one of them."""
    return f" {SUGGESTION}" if RULE_COLUMNS in missing else ""


def find_header(candidates: Sequence[Sequence[str]], names: FieldNames) -> int | None:
    """The index of the first candidate that names every needed column."""
    return next((index for index, cells in enumerate(candidates) if not missing_columns(cells, names)), None)


def no_header(place: object, candidates: list[list[str]], names: FieldNames) -> ClausewiseError:
    """The error for a file or sheet in which `find_header` came to nothing."""
    filled = [cells for cells in candidates if any(cell.strip() for cell in cells)]
    if not filled:
        return ClausewiseError(f"{place} is empty. Export it again, with a header and rows.")
    # The header is the likeliest row: the one with most of our names, or else with most short cells.
    header = min(filled, key=lambda cells: (len(missing_columns(cells, names)), -sum(0 < len(c) < 30 for c in cells)))
    missing = missing_columns(header, names)
    return ClausewiseError(
        f"{place} has no column {describe_columns(missing, names)}. "
        f"Its header seems to be {shorten(header, 200)}. "
        f"Rename the columns; for a dialogue log, --columns can map them.{suggest_rules(missing)}"
    )


def rows_under(header: list[str], body: Iterable[Cells], source: Source, place: str) -> Iterator[Row]:
    """A row for each line of `body` that is not blank. `place` goes before its number, as in "row 7"."""
    columns = [source.names[cell] for cell in header]
    for column in filter(None, columns):
        if columns.count(column) > 1:
            raise ClausewiseError(f"{source} has two columns that mean {column!r}. Remove or rename one.")
    width = max(index for index, column in enumerate(columns) if column) + 1
    for number, cells, may_be_cut, faults in body:
        named_faults = zip(columns, faults, strict=False)
        problem = next((f"field {name!r} {fault}" for name, fault in named_faults if fault and name in _READ), None)
        if not problem and (cells == header or not any(cell.strip() for cell in cells)):
            continue
        fields = dict(zip(columns, itertools.chain(cells, itertools.repeat("")), strict=False))
        if any(cell.strip() for cell in cells[len(columns) :]):
            fields["extra_cells"] = str(cells[len(columns) :])
            problem = (
                f"the row has {len(cells)} cells and the header {len(columns)}. Quote cells that hold a separator."
            )
        elif may_be_cut and len(cells) < width:
            problem = f"the file seems cut off: its last row stops before {columns[len(cells)]!r}. Export it again."
        yield Row(source, f"{place} {number}", fields, problem)
