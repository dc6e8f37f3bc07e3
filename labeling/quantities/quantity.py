"""A quantity, and the range of values that it allows."""

import math
from typing import NamedTuple

from segmenter.units import Span

DAYS_IN = {
    "minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "fortnight": 14, "month": 365 / 12, "year": 365,
    "decade": 3650,
}  # fmt: skip
UNIT_SIZES = (
    DAYS_IN,
    {"mm": 0.001, "cm": 0.01, "m": 1, "km": 1000, "inch": 0.0254, "foot": 0.3048, "yard": 0.9144, "mile": 1609.344},
    {"g": 0.001, "kg": 1, "tonne": 1000, "oz": 0.028349523125, "lb": 0.45359237, "stone": 6.35029318},
    {"square m": 1, "square foot": 0.09290304, "square yard": 0.83612736, "acre": 4046.8564224, "hectare": 1e4},
    {"ml": 0.001, "cl": 0.01, "litre": 1, "cubic m": 1000},
)
"""Units of one table convert into each other."""
NO_YEAR = "day of the year"
"""The unit of a date such as "30 June", whose value is that day in `LEAP_YEAR`."""
LEAP_YEAR = 2000


class Range(NamedTuple):
    """The values from `low` to `high`. Either may be infinite."""

    low: float = -math.inf
    high: float = math.inf
    includes_low: bool = True
    includes_high: bool = True

    @property
    def direction(self) -> int:
        """1 if it has only a lower limit, -1 if it has only an upper one, and otherwise 0."""
        return math.isinf(self.high) - math.isinf(self.low)

    def contains(self, other: "Range") -> bool:
        """Whether each value of `other` is in this range."""
        starts_first = (self.low, not self.includes_low) <= (other.low, not other.includes_low)
        return starts_first and (other.high, other.includes_high) <= (self.high, self.includes_high)

    def shared_with(self, other: "Range") -> "Range | None":
        """The values that are in both ranges, or None if there are none."""
        low, omits_low = max((self.low, not self.includes_low), (other.low, not other.includes_low))
        high, includes_high = min((self.high, self.includes_high), (other.high, other.includes_high))
        has_any = low < high or (low == high and includes_high and not omits_low)
        return Range(low, high, not omits_low, includes_high) if has_any else None

    def overlaps(self, other: "Range") -> bool:
        """Whether some value is in both ranges."""
        return self.shared_with(other) is not None

    def complement(self) -> list["Range"]:
        """The ranges below and above this one, where there are any."""
        below = [Range(high=self.low, includes_high=not self.includes_low)] if math.isfinite(self.low) else []
        return below + ([Range(low=self.high, includes_low=not self.includes_high)] if math.isfinite(self.high) else [])


class Quantity(NamedTuple):
    """A value that a text mentions, with the comparison around it. The examples are for "at least £5 a week"."""

    start: int
    end: int
    """The offsets of the value and its unit: "£5 a week"."""
    dimension: str
    """`number`, `money`, `percent`, `age`, `duration`, `length`, `weight`, `area`, `volume` or `date`."""
    unit: str
    """Such as `GBP`, `week` or `km`. For a `number`, the word for what it counts, or empty."""
    values: tuple[float, ...]
    """What is mentioned, in `unit`: (5,). "18 to 24" has two. A date is the `date.toordinal()` of its first day."""
    range: Range
    """What the comparison allows: 5 and up. A date runs to the start of the next day, month or year."""
    phrase: Span
    """The offsets of the whole, with the comparison."""
    per: str = ""
    """The period of a rate: `week`. Others are `4 week`, `night` and `each`."""
    negated: bool = False
    """Whether its clause denies the range, as "I don't earn over £5" does. "No more than £5" is a range of its own."""
