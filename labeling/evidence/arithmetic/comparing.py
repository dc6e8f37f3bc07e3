"""What one value says of a condition's limits, where no guess about its period, tax or rounding is needed."""

import math
import re

from labeling.evidence.arithmetic.combining import or_more, with_range
from labeling.evidence.arithmetic.conditions import Condition
from labeling.evidence.arithmetic.measures import GROSS, HOUSEHOLD, INCOME, NET, TOTAL, has, without
from labeling.evidence.arithmetic.people import WE
from labeling.evidence.arithmetic.tenses import FUTURE, is_of_another_time, is_out_of_date
from labeling.evidence.arithmetic.values import Value
from labeling.quantities import Quantity, Range, implies, same_value
from labeling.quantities.converting import in_unit_of, scaled
from labeling.quantities.periods import EACH
from labeling.quantities.quantity import DAYS_IN

_PERIODS = ("week", "month", "year")
_QUALIFIES = (
    r"so far|to date|pro rata|fte|share|behind|without|excluding|not (?:counting|including)|# (?:after|before)"
    r"|fahrenheit|celsius"
)
_SEVERAL_DAYS = r"(?i)\bweek(?:day|end)s?\b|[a-z]days?(?:,| and| &| to) \w+days?\b"
"""Hours "on Monday and Tuesday" may be those of each day."""
_YEARLY_FROM = 10_000
"""An income limit this large that names no period is for a year."""
_MOST_GROSS = 1.6
"""The most that gross pay is taken to be, as a multiple of net pay."""


def amount_of(value: Value, condition: Condition) -> Quantity | None:
    """Return the value as the condition counts it, or None if that would take a guess."""
    quantity, limit = value.quantity, condition.limits[0]
    further = [each for each in value.further if not any(same_value(each, own) for own in condition.others)]
    harmless = ("age", "date") if condition.tense == "past" or has("since|from", value.clause) else ("age",)
    is_muddled = limit.dimension != "age" and any(each.dimension not in harmless for each in further)
    is_muddled |= _is_qualified(value, condition)
    is_difference = value.is_change or (has("by #", value.clause) and limit.dimension != "date")
    is_difference &= not has("by #", condition.words) or limit.dimension == "percent"
    # Days of work have no known number of hours.
    units = {
        "hour" if each.unit == "minute" else each.unit for each in (quantity, limit) if each.dimension == "duration"
    }
    is_muddled |= len(units) > 1 and bool(quantity.per or limit.per)
    if value.is_asked or is_difference or is_muddled or any(word[0].isdigit() for word in value.clause.split()):
        return None
    if (
        has("ago", value.clause) != (condition.looks_back and has("ago", value.clause))
        and limit.dimension == "duration"
    ):
        return None
    if value.beyond:
        return _from_limit(quantity, limit, value.beyond) if len(limit.values) == 1 else None
    if limit.dimension == "age" and is_of_another_time(value, condition):
        is_earlier = condition.tense != "past" and not has(FUTURE, value.clause)
        return or_more(quantity) if is_earlier and not quantity.negated else None
    if is_out_of_date(value, condition):
        return None
    if condition.person == WE and not condition.scope and (quantity.per == EACH or has("each|both", value.clause)):
        return or_more(scaled(quantity, 2))._replace(per=quantity.per.replace(EACH, ""))
    if condition.scope and has(f"{TOTAL}|{HOUSEHOLD}|joint|our", value.clause) and limit.dimension != "age":
        return None
    if condition.measure is not INCOME or quantity.negated:
        return quantity
    said, asked = " ".join([value.clause, *value.after]), f"{condition.words} {condition.quote}"
    if has(NET, said) and not has(NET, asked):
        most = math.inf if has(GROSS, asked) else quantity.range.high * _MOST_GROSS
        return with_range(quantity, quantity.range._replace(high=most))
    if has(GROSS, said) and has(NET, asked):
        return with_range(quantity, quantity.range._replace(low=0))
    return quantity


def _is_qualified(value: Value, condition: Condition) -> bool:
    """Whether words beside the value make it another amount than the one asked for, though a model would confirm it."""
    words = without(f"{GROSS}|{NET}", value.clause)
    limit = condition.limits[0]
    if limit.per and not value.quantity.per and has(r"(?:this|last) (?:week|month|quarter)|# shifts?", words):
        return True
    if limit.per and not value.quantity.per and re.search(_SEVERAL_DAYS, value.passage):
        return True
    if condition.tense == "perfect" and limit.dimension == "duration" and has("^in #$|left|ended|stopped", words):
        return True
    qualifiers = re.findall(rf"(?<!\w)(?:{_QUALIFIES})\b", words)
    return "on and off" in value.passage or any(not has(each.strip("# "), condition.words) for each in qualifiers)


def meets(quantity: Quantity | None, condition: Condition, is_part: bool = False) -> bool | None:
    """Whether `quantity`, or a whole of which it `is_part`, is within any of the condition's limits."""
    if quantity is None or (is_part and quantity.negated):
        return None
    answers = {
        _agreed({_implies(or_more(known) if is_part else known, asked, condition) for known, asked in readings})
        for readings in (
            [pair for sized in _sizes(quantity, limit) for pair in _readings(sized, limit, condition)]
            for limit in condition.limits
        )
    }
    return True if True in answers else _agreed(answers)


def extent_of(quantity: Quantity, condition: Condition) -> Range | None:
    """Return all that `quantity` may be in the unit and period of the condition's limit, or None if that is unclear."""
    limit = condition.limits[0]
    pairs = [pair for sized in _sizes(quantity, limit) for pair in _readings(sized, limit, condition)]
    converted = [in_unit_of(known, asked) if asked.per in ("", limit.per) else None for known, asked in pairs]
    ranges = [each.range.complement() if each.negated else [each.range] for each in converted if each]
    if not pairs or None in converted or any(len(parts) != 1 for parts in ranges):
        return None
    low, omits_low = min((part.low, not part.includes_low) for (part,) in ranges)
    high, includes_high = max((part.high, part.includes_high) for (part,) in ranges)
    return Range(low, high, not omits_low, includes_high)


def _agreed(answers: set[bool | None]) -> bool | None:
    return answers.pop() if len(answers) == 1 else None


def _from_limit(difference: Quantity, limit: Quantity, sign: int) -> Quantity | None:
    if not (converted := in_unit_of(difference, limit)) or converted.negated or converted.range.low <= 0:
        return None
    low, high = sorted(limit.values[0] + sign * end for end in converted.range[:2])
    return with_range(limit, Range(low, high))._replace(negated=False)


def _sizes(known: Quantity, asked: Quantity) -> list[Quantity]:
    """What a number without a unit may mean: "72" may be thousands, and a child of "8" is not 8 months."""
    if "month" in (known.unit, asked.unit) and {known.unit, asked.unit} & {"day", "week"}:
        # A month has 28 to 31 days.
        return [scaled(known, (days / DAYS_IN["month"]) ** (1 if known.unit == "month" else -1)) for days in (28, 31)]
    if known.dimension != "number" or asked.dimension == "number" or not any(known.values):
        return [known]
    if asked.dimension == "age":
        return [known, known._replace(dimension="age", unit="year")]
    if asked.dimension == "money":
        return [
            known,
            *(each for each in [scaled(known, 1000)] if _ratio(each, asked) < 10 and max(known.values) < 1000),
        ]
    return [known] if _ratio(known, asked) < 30 else []


def _readings(known: Quantity, asked: Quantity, condition: Condition) -> list[tuple[Quantity, Quantity]]:
    """The two with each period that the side which names none may well have meant."""
    if bool(known.per) == bool(asked.per) or not any(known.values):
        return [(known._replace(per=known.per if any(known.values) else ""), asked)]
    if not known.per:
        # "1800" answers "£20,000 a year" in the question's period, unless it is far likelier to be for a month.
        stated = known._replace(per=asked.per)
        others = [known._replace(per=period) for period in (*_PERIODS, "day") if _ratio(stated, asked) > 2.5]
        return [(each, asked) for each in (stated, *(other for other in others if _ratio(other, asked) < 2))]
    if not (condition.measure and condition.measure.recurs) or (
        known.per not in _PERIODS and _ratio(known, asked._replace(per="year")) == math.inf
    ):
        return []
    if condition.measure is INCOME and min(asked.values) >= _YEARLY_FROM:
        return [(known, asked._replace(per="year"))]
    limits = [asked._replace(per=period) for period in _PERIODS]
    return [(known, limit) for limit in limits if limit.per == known.per or _ratio(known, limit) < 3]


def _ratio(known: Quantity, asked: Quantity) -> float:
    """How many times larger the one is than the other."""
    converted = in_unit_of(known, asked)
    small, large = sorted((abs(converted.values[-1]), abs(asked.values[-1]))) if converted else (0, 0)
    return large / small if small else math.inf


def _implies(known: Quantity, asked: Quantity, condition: Condition) -> bool | None:
    converted = in_unit_of(known, asked)
    is_exact = asked.range.low == asked.range.high
    if converted and asked.dimension == "age" and not known.negated:
        low, high = converted.range[:2]
        # At 60, one person is "over 60" and another is not. At 17 and a half, anyone is "17 or under".
        if low == high == asked.range.low and not asked.range.includes_low:
            return None
        if asked.range.includes_high and low == high and math.floor(low) == asked.range.high:
            return not asked.negated
        if is_exact and len(condition.limits) > 1 and low == high:
            return asked.negated
    # "Do you have £500?" may mean at least that.
    if converted and is_exact and converted.range.high > asked.range.high and asked.dimension != "date":
        return None
    return implies(known, asked)
