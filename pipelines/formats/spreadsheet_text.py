"""Keeps users' text as text in a CSV file. A spreadsheet would run "=1+1" as a formula, and take "3-5" for a date."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

_FORMULA = re.compile(r"'*(?:[0-9]{1,4}(?:[-/][0-9]{1,4}){1,2}\Z|\s*[=+\-@]|[\t\r])")


def protect(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def restore(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    # Excel reads UTF-8 only after a byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([header, *([protect(cell) for cell in row] for row in rows)])
