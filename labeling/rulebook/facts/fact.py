"""A fact, and a table of numbers by one.

Every value is a number: a date is its `toordinal()`, and a choice or a boolean is its place among the `choices`. So
whatever is known of a fact is one `Range`.
"""

import contextlib
import math
import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from numbers import Real

from clausewise.errors import ClausewiseError, shorten
from labeling.quantities import Range
from labeling.quotes import loosely

TYPES = ("boolean", "number", "money", "date", "choice")
TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
LARGEST = 1e15
"""Beyond this, a float no longer holds each whole number."""
ANY_VALUE = Range()
_MOST_LISTED = 300
_FIGURES = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+|\d+(?:_\d+)*)(?:\.\d+)?")

Values = Mapping[str, Range]
"""By name, what is known of some facts."""


@dataclass(frozen=True)
class Fact:
    """Something about a person that rules share, and the `question` that asks for it."""

    name: str
    type: str
    """One of `TYPES`."""
    question: str
    unit: str = ""
    """Such as `years`. For money it is the currency, such as `USD`."""
    per: str = ""
    """The period of a rate, such as `year`."""
    choices: tuple[str, ...] = ()
    """For a boolean, no and yes."""
    bounds: Range = ANY_VALUE
    is_whole: bool = False

    def given(self, value: object) -> Range:
        """Return a caller's value. Raise `ClausewiseError` if it has the wrong type, or is out of range."""
        number = self._number_of(value)
        if number is None or not (extent := self.within(Range(number, number))):
            wanted = {"boolean": "True or False", "date": f"a date, such as 2020-05-03{self._limits}"}
            raise ClausewiseError(
                f"The fact {self.name} should be {wanted.get(self.type, self.wanted)}, not {shorten(value)}."
            )
        return extent

    def typed(self, text: str) -> object:
        """Return the value that `given` takes for one typed in a file or a command, such as 24,000 or yes."""
        plain = text.strip().lower()
        if self.type in ("number", "money") and _FIGURES.fullmatch(plain):
            return Decimal(plain.replace(",", ""))
        return TRUTHS.get(plain, text) if self.type == "boolean" else text

    def within(self, extent: Range) -> Range | None:
        """Return the part of a range that the fact can have, or None if there is none."""
        if not (possible := extent.shared_with(self.bounds)) or not self.is_whole:
            return possible
        low, high, includes_low, includes_high = possible
        low = low if math.isinf(low) else math.ceil(low) if includes_low else math.floor(low) + 1
        high = high if math.isinf(high) else math.floor(high) if includes_high else math.ceil(high) - 1
        return Range(low, high) if low <= high else None

    def choice(self, words: str) -> int | None:
        """Return the place of the choice that has these words, however they are typed."""
        plain = list(map(choice_key, (*self.choices, words)))
        return plain.index(plain[-1]) if plain[-1] in plain[:-1] else None

    def shown(self, number: float | Fraction) -> str:
        """Return a value as a person would write it, without its unit."""
        if self.choices:
            return self.choices[int(number)]
        return shown_date(number) if self.type == "date" else shown_number(number)

    @property
    def wanted(self) -> str:
        """What a value must be, such as "a number of years from 0 to 130"."""
        if self.choices:
            listed = textwrap.shorten(", ".join(self.choices), _MOST_LISTED, placeholder=" and others")
            return f"one of {listed}"
        if self.type == "date":
            return f"a full date, such as 3 May 2020{self._limits}"
        kind = "an amount" if self.type == "money" else "a whole number" if self.is_whole else "a number"
        return f"{kind}{f' of {self.unit}' * bool(self.unit)}{f' per {self.per}' * bool(self.per)}{self._limits}"

    @property
    def _limits(self) -> str:
        low, high = (self.shown(end) if abs(end) < LARGEST else "" for end in self.bounds[:2])
        return (
            f", from {low} to {high}" if low and high else f", {low} or more" if low else f", up to {high}" * bool(high)
        )

    def _number_of(self, value: object) -> float | None:
        if self.type == "boolean":
            return value if isinstance(value, bool) else None
        if self.type == "choice":
            return self.choice(str(value)) if isinstance(value, str | int) else None
        if self.type == "date":
            return day_of(value)
        if isinstance(value, bool) or not isinstance(value, Real | Decimal):
            return None
        with contextlib.suppress(OverflowError, ValueError):
            return float(value) if abs(float(value)) < LARGEST else None
        return None


TODAY = Fact("today", "date", "What is today's date?", is_whole=True)
"""Every rulebook has this fact, and nobody is asked for it."""


@dataclass(frozen=True)
class Table:
    """A number for each value of the fact that it goes `by`."""

    name: str
    by: Fact
    rows: tuple[tuple[int, Fraction], ...]
    """Each value of the fact with its number, in order and with no gap."""
    each_more: Fraction | None = None
    """What each step beyond the last row adds. Without it, the table has no number there."""


def choice_key(words: str) -> str:
    """Return what is the same in "Self-employed", "self employed" and "self_employed"."""
    return loosely(re.sub(r"(?<=\w)[_-](?=\w)", " ", words))


def day_of(value: object) -> int | None:
    """Return the `toordinal()` of a date, or of one written as 2020-05-03. Anything else gives None."""
    with contextlib.suppress(ValueError):
        value = date.fromisoformat(value.strip()) if isinstance(value, str) and "-" in value else value
    return value.toordinal() if isinstance(value, date) else None


def exactly(number: float) -> Fraction:
    """Return a number as it was written, so that 0.1 + 0.2 is 0.3."""
    return Fraction(repr(float(number)))


def shown_number(number: float | Fraction) -> str:
    """Return a number with commas, and no needless decimals."""
    return f"{float(number):,.4f}".rstrip("0").rstrip(".")


def shown_date(day: float | Fraction) -> str:
    """Return a `toordinal()` as "3 May 2020"."""
    moment = date.fromordinal(min(max(1, int(day)), date.max.toordinal()))
    return f"{moment.day} {moment:%B} {moment.year}"
