"""The period of a rate, however it is written, and how two periods convert."""

import re

from labeling.quantities.quantity import DAYS_IN

EACH = "each"
"""The period of "£40 each"."""

_TIMES_A_YEAR = {"week": 52, "fortnight": 26, "month": 12, "quarter": 4, "year": 1}
_SPELLINGS = {
    "hour": r"hourly|p[/.]?h|p/hr",
    "day": r"daily|p[/.]?d",
    "week": r"weekly|wkly|p[/.]?w|p/wk|(?:every|each) (?:mon|tues|wednes|thurs|fri|satur|sun)day",
    "fortnight": r"fortnightly|bi-?weekly|every (?:other|2nd) week|p[/.]?f",
    "month": r"monthly|p[/.]?c?\.?m",
    "0.5 month": r"semi-?monthly",
    "bimonth": r"bi-?monthly",  # Twice a month, or every two: it converts to nothing.
    "2 month": r"every (?:other|2nd) month",
    "quarter": r"quarterly",
    "year": r"yearly|annual(?:ly)?|p[/.]?a",
    EACH: r"each(?! \w)|each(?= (?:and|but|for|so|in)\b)|apiece",
}
_SHORT = {"hr": "hour", "h": "hour", "wk": "week", "w": "week", "mo": "month", "mth": "month", "m": "month"}
_SHORT |= {"yr": "year", "y": "year", "annum": "year", "head": "person"}
_UNIT = "|".join([*DAYS_IN, "quarter", *_SHORT])
_OCCASIONS = "night|shift|paycheck|session|visit|term|semester|time|trip|ticket|lesson|person|child|mile"
PERIOD = re.compile(
    rf"(?:(?:(?P<times>\d+) ?(?:times|x) )?(?:(?:an?|per|each|every) |/ ?)(?:calendar |tax )?"
    rf"(?P<unit>{_UNIT}|{_OCCASIONS}|(?<=per )[a-z]{{3,}}(?<!cent))"
    rf"|(?:every|per) (?P<count>\d+) (?P<units>{_UNIT})s|(?P<apart>\d+)[ -](?P<adverb>week|month)ly"
    rf"|{'|'.join(f'(?P<_{i}>{spellings})' for i, spellings in enumerate(_SPELLINGS.values()))})"
    r"(?![a-z]| (?:ago|old|later|earlier|back)\b)",
    re.IGNORECASE,
)


def period_name(match: re.Match[str]) -> str:
    """The name of a `PERIOD`: `week` for "pw", `4 week` for "every 4 weeks" and `0.5 month` for "twice a month"."""
    if unit := (match["unit"] or match["units"] or match["adverb"] or "").lower():
        length = int(match["count"] or match["apart"] or 1) / (int(match["times"] or 1) or 1)
        name = _SHORT.get(unit, unit)
        return name if length in (0, 1) else f"{length:.12g} {name}"
    return next(name for i, name in enumerate(_SPELLINGS) if match[f"_{i}"])


def times_a_year(period: str) -> float | None:
    """How often a period comes round. It is None for an hour or a day, since nobody knows how many are paid."""
    length, _, unit = period.rpartition(" ")
    return _TIMES_A_YEAR[unit] / float(length or 1) if unit in _TIMES_A_YEAR else None
