"""A table of results, as Markdown, CSV and LaTeX. Text stays text in all three."""

import re
import statistics
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from pipelines.formats.spreadsheet_text import write_csv

_LATEX = str.maketrans(
    {
        **{char: f"\\{char}" for char in "#$%&_{}"},
        # At a row's start, these would be read as part of the line break above.
        **{char: f"{{{char}}}" for char in "[*"},
        **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
        **{"<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}", "±": r"$\pm$"},
    }
)
_WIDE_TEXT = 45
"""Characters, above which a LaTeX column wraps."""


class Figure(NamedTuple):
    mean: float | None = None
    deviation: float | None = None

    @classmethod
    def over(cls, values: Iterable[float | None]) -> Self:
        """The mean and the sample deviation. One seed has no deviation."""
        known = [value for value in values if value is not None]
        deviation = round(statistics.stdev(known), 2) if len(known) > 1 else None
        return cls(round(statistics.fmean(known), 2) if known else None, deviation)

    def __str__(self) -> str:
        return " ± ".join(f"{number:.2f}" for number in self if number is not None)


Cell = str | int | Figure


class Table(NamedTuple):
    name: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    def write(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        (folder / f"{self.name}.md").write_text(self.markdown(), encoding="utf-8")
        (folder / f"{self.name}.tex").write_text(self.latex(), encoding="utf-8")
        header = [
            part
            for name, cell in zip(self.header, self.rows[0], strict=True)
            for part in ([name, f"{name} deviation"] if isinstance(cell, Figure) else [name])
        ]
        rows = [[part for cell in row for part in (cell if isinstance(cell, Figure) else [cell])] for row in self.rows]
        write_csv(folder / f"{self.name}.csv", header, rows)

    def markdown(self) -> str:
        header, *rows = (f"| {' | '.join(map(_markdown, row))} |" for row in [self.header, *self.rows])
        rule = "".join("|---" if isinstance(cell, str) else "|--:" for cell in self.rows[0]) + "|"
        return "\n".join([f"### {_markdown(self.title)}", "", header, rule, *rows, "", _markdown(self.note), ""])

    def latex(self) -> str:
        """It needs no package."""
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in [self.header, *self.rows])
        columns = "".join(
            "r" if not isinstance(cells[0], str) else "l" if max(map(len, cells)) <= _WIDE_TEXT else r"p{.22\linewidth}"
            for cells in zip(*self.rows, strict=True)
        )
        body = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"]
        # LaTeX numbers its tables itself.
        caption = r"\caption{" + _latex(f"{self.title.partition(': ')[2]}. {self.note}") + "}"
        return "\n".join([r"\begin{table*}", r"\centering\footnotesize", *body, caption, r"\end{table*}", ""])


def _on_one_line(cell: Cell) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", str(cell)).strip()


def _markdown(cell: Cell) -> str:
    return re.sub(r"[\\`*_\[\]<>|#~&$@]|:(?=//)|(?<=www)\.", r"\\\g<0>", _on_one_line(cell))


def _latex(cell: Cell) -> str:
    return _on_one_line(cell).translate(_LATEX)
