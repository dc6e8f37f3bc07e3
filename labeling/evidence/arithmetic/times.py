"""How long ago something was, as far as that can be known without today's date."""

from datetime import date

from labeling.evidence.arithmetic.combining import with_range
from labeling.quantities import Quantity, Range

MOST_DAYS_SINCE = {"yesterday": 2, "this week": 7, "last week": 14, "this month": 31, "last month": 62}
MOST_DAYS_SINCE |= {"this year": 366, "last year": 731}
PASSED = date(2026, 1, 1).toordinal()
"""A day that is past, so that "since 2015" is ten years or more whenever it is said."""


def time_since(moment: Quantity) -> Quantity:
    """Return the least number of days since a date. Of a date with no year, nothing is known."""
    least = max(0, PASSED - moment.range.high) if moment.unit == "day" else 0
    return with_range(moment, Range(low=least))._replace(dimension="duration", unit="day")


def time_since_words(words: str) -> Quantity:
    """Return the days since one of `MOST_DAYS_SINCE`."""
    most = MOST_DAYS_SINCE[words]
    return Quantity(0, len(words), "duration", "day", (most,), Range(0, most), (0, len(words)))
