"""Finds a table, or a list, of income limits by the size of a household."""

import re
from fractions import Fraction
from typing import NamedTuple

from labeling.quantities import Quantity, find_quantities
from labeling.quantities.periods import PERIOD, period_name
from labeling.rulebook.facts.fact import exactly
from segmenter.units import Span

_ROW = re.compile(r"(?m)^ *(?:\||[-*•] ).*$")
_SIZE = re.compile(r"(?i)\b(?:household|family|people|persons?|members?)\b")
_INCOME = re.compile(r"(?i)\b(?:income|earn\w*)\b")
_NO_CEILING = re.compile(r"(?i)\b(?:min(?:imum)?|benefit|payment|savings|assets|rent|you (?:will )?get)\b")
_NOTE = re.compile(r"\s*[^\n]{1,120}?(?:\.(?!\d)|$)", re.MULTILINE)
_EACH_MORE = re.compile(r"(?i)\b(?:each|every|per) (?:additional|extra|further|other|added)\b")


class LimitTable(NamedTuple):
    """Its place in the text, and what it says."""

    span: Span
    rows: tuple[tuple[int, Fraction], ...]
    each_more: Fraction | None
    currency: str
    per: str
    """The period of its amounts, or nothing if neither it nor the line above it gives one."""


def find_limit_table(text: str) -> LimitTable | None:
    """Return the first run of rows for 1, 2, 3… people that each have a most that they may earn."""
    runs: list[list[re.Match[str]]] = []
    for line in _ROW.finditer(text):
        if runs and line.start() - runs[-1][-1].end() < 2 and line[0][0] == runs[-1][-1][0][0]:
            runs[-1].append(line)
        else:
            runs.append([line])
    return next(filter(None, (_table(text, run) for run in runs if run[1:])), None)


def _table(text: str, lines: list[re.Match[str]]) -> LimitTable | None:
    rows: list[tuple[int, Quantity]] = []
    each_more, used = None, []
    for line in lines:
        quantities = [q for cell in line[0].split("|") for q in find_quantities(cell)]
        amount = next((q for q in quantities if q.dimension == "money"), None)
        size = next((q for q in quantities if q.dimension == "number"), None)
        if amount and rows and _EACH_MORE.search(line[0]):
            each_more = exactly(amount.values[0])
        elif amount and size and size.range[:2] == (len(rows) + 1,) * 2 and len(amount.values) == 1:
            rows.append((len(rows) + 1, amount))
        elif rows and (amount or "|" in line[0]):
            return None  # Such a row, as for "9 or more", would be lost.
        elif "|" not in line[0]:
            continue
        used.append(line)
    start, end = (used[0].start(), used[-1].end()) if used else (0, 0)
    lead_in = re.split(r"\n|(?<=[.!?]) ", text[:start].rstrip())[-1]
    header = used[0][0] if used and "|" in used[0][0] else ""
    is_ceiling = _INCOME.search(f"{lead_in} {header}") and not _NO_CEILING.search(header or lead_in)
    if len(rows) < 2 or not is_ceiling or not _SIZE.search(f"{lead_in} {text[start:end]}"):
        return None
    if each_more is None and (note := _NOTE.match(text, end)) and _EACH_MORE.search(note[0]):
        amounts = [quantity for quantity in find_quantities(note[0]) if quantity.dimension == "money"]
        each_more, end = (exactly(amounts[0].values[0]), note.end()) if len(amounts) == 1 else (None, end)
    period = PERIOD.search(text, start, used[0].end()) or PERIOD.search(lead_in)
    per = rows[0][1].per or (period_name(period) if period else "")
    limits = tuple((size, exactly(amount.values[0])) for size, amount in rows)
    return LimitTable((start, end), limits, each_more, rows[0][1].unit, per)
