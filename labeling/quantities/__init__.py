"""Numbers, amounts, percentages, ages, durations and dates: where a text has them, and how two texts' compare."""

from labeling.quantities.comparing import implies, is_opposite, same_value, shares_value, text_implies
from labeling.quantities.finding import find_quantities
from labeling.quantities.quantity import Quantity, Range

__all__ = [
    "Quantity",
    "Range",
    "find_quantities",
    "implies",
    "is_opposite",
    "same_value",
    "shares_value",
    "text_implies",
]
