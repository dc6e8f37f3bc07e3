"""The tables and charts that pages are made of."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple


class Exhibit(NamedTuple):
    """A table, and how to draw it. Whatever its form, it is saved as CSV just as it is held here."""

    name: str
    title: str
    note: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    """The first cell names the row."""
    form: Literal["table", "bars", "columns", "percents", "matrix"] = "table"
    """`bars` and `columns` draw counts as shares of their column, and `matrix` as shares of their row.
    `percents` draws a bar for each cell that is a float."""
    is_wide: bool = False
    split: str = ""
    """Colours a table that is all about one split. Otherwise, a column named after a split has its colour."""

    def shares(self) -> list[list[float]]:
        """In percent, for each cell after a row's first."""
        cells = [row[1:] for row in self.rows]
        if self.form == "matrix":
            return [[100 * cell / (sum(row) or 1) for cell in row] for row in cells]
        totals = [sum(column) or 1 for column in zip(*cells, strict=True)]
        return [[100 * cell / total for cell, total in zip(row, totals, strict=True)] for row in cells]


class Ids(str):
    """A cell with one id or several, each of which a page links to its place in the explorer."""

    ids: Sequence[str]

    def __new__(cls, ids: str | Sequence[str]) -> "Ids":
        listed = [ids] if isinstance(ids, str) else ids
        cell = super().__new__(cls, ", ".join(listed))
        cell.ids = listed
        return cell


class Section(NamedTuple):
    name: str
    title: str
    exhibits: Sequence[Exhibit]


def side_by_side(columns: Mapping[str, Mapping[str, Any]], missing: Any = None) -> list[list[Any]]:
    """A row for each key that any of the columns has."""
    keys = dict.fromkeys(key for column in columns.values() for key in column)
    return [[key, *(column.get(key, missing) for column in columns.values())] for key in keys]


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}" if count else f"No {noun}s"
