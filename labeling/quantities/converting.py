"""Puts one quantity in the unit of another."""

from labeling.quantities.dates import in_year_of
from labeling.quantities.periods import times_a_year
from labeling.quantities.quantity import NO_YEAR, UNIT_SIZES, Quantity


def in_unit_of(quantity: Quantity, other: Quantity) -> Quantity | None:
    """Return `quantity` with its values and range in the unit and period of `other`, or None if they do not compare.

    A number that counts nothing, as in the reply "about 5", takes any unit but a date's.
    """
    if "date" in (quantity.dimension, other.dimension):
        if quantity.dimension != other.dimension:
            return None
        if quantity.unit == other.unit:
            return quantity
        return in_year_of(quantity, other) if quantity.unit == NO_YEAR else None
    factor = _factor(quantity, other)
    if factor is None:
        return None
    if quantity.per and other.per and quantity.per != other.per:
        times, other_times = times_a_year(quantity.per), times_a_year(other.per)
        if not times or not other_times:
            return None
        factor *= times / other_times
    return scaled(quantity, factor)


def scaled(quantity: Quantity, factor: float) -> Quantity:
    """Return `quantity` with its values and range times a positive `factor`."""
    low, high, *values = (round(value * factor, 6) for value in (*quantity.range[:2], *quantity.values))
    return quantity._replace(values=tuple(values), range=quantity.range._replace(low=low, high=high))


def _factor(quantity: Quantity, other: Quantity) -> float | None:
    sides = (quantity, other)
    if quantity.unit == other.unit or all(side.dimension == "number" for side in sides):
        return 1
    if any(side.dimension == "number" and not side.unit for side in sides):
        return 1
    sizes = next((sizes for sizes in UNIT_SIZES if quantity.unit in sizes and other.unit in sizes), None)
    return sizes[quantity.unit] / sizes[other.unit] if sizes else None
