"""Makes one quantity of several: a count times an amount, a sum, the time between two dates."""

import math
from collections.abc import Sequence

from labeling.quantities import Quantity, Range
from labeling.quantities.converting import in_unit_of
from labeling.quantities.periods import EACH


def with_range(quantity: Quantity, extent: Range) -> Quantity:
    """Return `quantity` with another range, and its finite ends as the values."""
    values = tuple(sorted({round(end, 6) for end in extent[:2] if math.isfinite(end)}))
    rounded = extent._replace(low=round(extent.low, 6), high=round(extent.high, 6))
    return quantity._replace(range=rounded, values=values or quantity.values)


def or_more(quantity: Quantity) -> Quantity:
    """Return what a part says of the whole."""
    return with_range(quantity, quantity.range._replace(high=math.inf, includes_high=True))


def product(rate: Quantity, count: Quantity) -> Quantity | None:
    """Return "£10 an hour" times "20 hours a week", or None if `count` does not count the rate's period."""
    is_counted = rate.per in (count.unit, count.unit.removesuffix("s")) or (
        rate.per == EACH and count.dimension == "number"
    )
    if not rate.per or not is_counted or min(rate.range.low, count.range.low) < 0 or rate.negated or count.negated:
        return None
    high = rate.range.high * count.range.high if rate.range.high and count.range.high else 0
    return with_range(rate, Range(rate.range.low * count.range.low, high))._replace(per=count.per)


def total(parts: Sequence[Quantity]) -> Quantity | None:
    """Return the sum, or None if the parts differ in currency, or in periods that do not convert."""
    named = max(parts, key=lambda part: (bool(part.per), part.dimension != "number"))
    converted = [each.range for part in parts if not part.negated and (each := in_unit_of(part, named))]
    if len(converted) < len(parts):
        return None
    # "£300 a week and 20k" may not share a period, while "20k and 15k a year" do.
    sizes = [max(map(abs, part.values)) for part in parts if not part.per and any(part.values)]
    if named.per and any(not 0.2 < max(named.values) / size < 5 for size in sizes):
        return None
    # In "twenty grand and another eighteen" the thousands go without saying.
    if any(
        part.dimension == "number" and 0 < 100 * max(part.values) < max(each.high for each in converted)
        for part in parts
    ):
        return None
    lows, highs, includes_lows, includes_highs = zip(*converted, strict=True)
    return with_range(named, Range(sum(max(low, 0) if math.isinf(low) else low for low in lows), sum(highs),
                                   all(includes_lows), all(includes_highs)))  # fmt: skip


def time_between(first: Quantity, second: Quantity) -> Quantity | None:
    """Return the days from one date to a later one, with or without either day, or None if they are out of order."""
    if first.dimension != "date" or not (start := in_unit_of(first, second)):
        return None
    low, high = second.range.low - start.range.high, second.range.high - start.range.low
    if low < 0 or math.isinf(high):
        return None
    return with_range(second, Range(low, high))._replace(dimension="duration", unit="day", negated=False)
