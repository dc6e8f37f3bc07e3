"""Dates, in a text whose numbers are in figures."""

import contextlib
import re
from collections.abc import Iterator
from datetime import date

from labeling.quantities.quantity import LEAP_YEAR, NO_YEAR, Quantity, Range
from segmenter.english.lexicon import MONTHS

_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|(?:{'|'.join(month[:3] for month in MONTHS)}|sept)\b\.?)(?![a-z])"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:1[89]|2[01])\d\d)\b(?![.,]\d)"
_FORMS = [
    re.compile(rf"(?<![\w£$€.,/]){form}", re.IGNORECASE)
    for form in (
        rf"{_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)\b",
        rf"(?P<either>\d\d?)(?P<mark>[/.-])(?P<day>\d\d?)(?P=mark){_YEAR}",
        rf"{_DAY}(?: of |[ -]){_MONTH}(?:(?:,? |-){_YEAR})?",
        rf"{_MONTH} (?:the )?{_DAY}(?:,? {_YEAR})?",
        rf"{_MONTH}(?:,| of)? {_YEAR}",
        rf"(?:(?<=\bin )|(?<=\bby )|(?<=before )|(?<=after )|(?<=since )|(?<=until )|(?<=last )|(?<=from )){_MONTH}",
    )
]


def find_dates(text: str) -> list[Quantity]:
    """Each date that names its month. "06/04/2016" has both of its readings as values, and its range spans them."""
    dates: list[Quantity] = []
    for match in (match for form in _FORMS for match in form.finditer(text)):
        parts = match.groupdict()
        is_verb = parts.get("month") == "may" and not parts.get("year") and not re.search(r"\d[a-z]", match[0])
        is_taken = any(match.start() < other.end and other.start < match.end() for other in dates)
        if not is_verb and not is_taken and (periods := list(_periods(parts))):
            extent = Range(min(periods)[0], max(periods)[1], includes_high=False)
            unit, first_days = "day" if parts.get("year") else NO_YEAR, tuple(first for first, _ in periods)
            dates.append(Quantity(*match.span(), "date", unit, first_days, extent, match.span()))
    return dates


def whole_year(quantity: Quantity) -> Quantity:
    """A plain number, read as a year."""
    first, last = (date(int(quantity.values[0]) + step, 1, 1).toordinal() for step in (0, 1))
    return quantity._replace(dimension="date", unit="day", values=(first,), range=Range(first, last, True, False))


def in_year_of(quantity: Quantity, other: Quantity) -> Quantity:
    """A date that has no year, moved to the year of the date `other`."""
    year = date.fromordinal(int(other.values[0])).year

    def moved(value: float) -> float:
        if abs(value) == float("inf"):
            return value
        day = date.fromordinal(int(value))
        return date(year + day.year - LEAP_YEAR, day.month, 1).toordinal() + day.day - 1

    extent = quantity.range._replace(low=moved(quantity.range.low), high=moved(quantity.range.high))
    return quantity._replace(unit=other.unit, values=tuple(map(moved, quantity.values)), range=extent)


def _periods(parts: dict[str, str | None]) -> Iterator[tuple[int, int]]:
    """For each valid reading, its first day and the day after its last."""
    year, day = int(parts.get("year") or LEAP_YEAR), int(parts.get("day") or 0)
    name = (parts.get("either") or parts["month"] or "").lower()
    month = int(name) if name.isdigit() else [month[:3] for month in MONTHS].index(name[:3]) + 1
    if not parts.get("day"):
        yield date(year, month, 1).toordinal(), date(year + month // 12, month % 12 + 1, 1).toordinal()
        return
    for month_and_day in sorted({(month, day), (day, month)} if parts.get("either") else {(month, day)}):
        with contextlib.suppress(ValueError):
            first = date(year, *month_and_day).toordinal()
            yield first, first + 1
