"""Numbers with their units, in a text whose numbers are in figures."""

import re
from collections.abc import Iterator

from labeling.quantities.quantity import DAYS_IN, Quantity, Range
from segmenter.english.words import FUNCTION_WORDS

_CURRENCIES = {"£": "GBP", "$": "USD", "us$": "USD", "€": "EUR", "₹": "INR", "rs": "INR", "¥": "JPY"}
_SCALES = {
    "k": 1e3, "grand": 1e3, "hundred": 100, "thousand": 1e3, "lakh": 1e5, "m": 1e6, "million": 1e6, "crore": 1e7,
    "bn": 1e9, "billion": 1e9,
}  # fmt: skip
_KINDS_OF_PERIOD = "(?:full|whole|calendar|consecutive|continuous|qualifying|complete|tax)"
_UNITS = [
    (re.compile(rf"[ -]?(?:{spellings})(?![a-z])", re.IGNORECASE), dimension, unit, size)
    for spellings, dimension, unit, size in [
        (r"%|per ?cent|pct", "percent", "%", 1),
        (r"pounds?(?: sterling)?|quid|gbp|£(?! ?\d)", "money", "GBP", 1),
        (r"pence|(?<=\d)p", "money", "GBP", 0.01),
        (r"dollars?|bucks|usd|\$(?! ?\d)", "money", "USD", 1),
        (r"cents?", "money", "USD", 0.01),
        (r"euros?|eur|€(?! ?\d)", "money", "EUR", 1),
        (r"rupees?|inr", "money", "INR", 1),
        (r"(?:working|business) days?", "duration", "working day", 1),
        (r"mins?", "duration", "minute", 1),
        (r"hrs?", "duration", "hour", 1),
        (r"wks?", "duration", "week", 1),
        (r"yrs?", "duration", "year", 1),
        *((rf"(?:{_KINDS_OF_PERIOD} )?{unit}s?", "duration", unit, 1) for unit in DAYS_IN),
        (r"mm|millimet(?:re|er)s?", "length", "mm", 1),
        (r"cm|centimet(?:re|er)s?", "length", "cm", 1),
        (r"m|met(?:re|er)s?", "length", "m", 1),
        (r"km|kilomet(?:re|er)s?", "length", "km", 1),
        (r"inch(?:es)?", "length", "inch", 1),
        (r"ft|foot|feet", "length", "foot", 1),
        (r"miles?", "length", "mile", 1),
        (r"g|grams?", "weight", "g", 1),
        (r"kgs?|kilo(?:gram)?s?", "weight", "kg", 1),
        (r"tonnes?", "weight", "tonne", 1),
        (r"lbs?", "weight", "lb", 1),
    ]
]  # fmt: skip
_PERIOD = "|".join(DAYS_IN)
_NUMBER = re.compile(
    r"(?:(?P<currency>[£€₹¥]|(?:\bUS)?\$|\b(?:GBP|USD|EUR|INR|Rs))\.? ?|(?<![\w/])(?<!\d[.,:]))"
    r"(?P<figures>(?>\d{1,3}(?:,\d{2,3})*,\d{3}(?!\d)|\d{1,15}+)(?:\.\d++)?+)(?![/:.]?\d)"
    r"(?P<scale>(?:k|bn|(?(currency)m|k))\b| (?:grand|hundred|thousand|lakh|million|crore|billion)s?\b)?"
    # "A year" is one year, and so is "the last year".
    rf"|\b(?:an?|(?<=the )(?:last|past|next|previous))(?= (?:full |whole )?(?:{_PERIOD}|mile)\b)",
    re.IGNORECASE,
)
_RATE = re.compile(
    r"(?P<limit> or (?:more|less|fewer|over|under))?"
    rf"(?:(?: (?:an?|per|each|every) | ?/ ?)(?P<period>{_PERIOD}|annum)\b"
    r"| (?P<adverb>hourly|daily|weekly|fortnightly|monthly|yearly|annually)\b)",
    re.IGNORECASE,
)
_PERIOD_NAMES = {"annum": "year", "annually": "year", "daily": "day"}
_OLD = re.compile(r"[ -]olds?\b| of age\b", re.IGNORECASE)
_NOUN = re.compile(r"(?: or (?:more|fewer|less))?[ -]([a-z]{3,})\b", re.IGNORECASE)
_NOT_NOUNS = FUNCTION_WORDS | set(
    "now yet today already next last this soon still though because since until when while before after over under "
    "plus through between exactly currently actually only ago years yes max minimum maximum inclusive".split()
)
_PRONOUN_ONE = re.compile(r"\b(?:no|any|the|this|that|which|each|every|new|another)[ -]$", re.IGNORECASE)


def find_amounts(text: str) -> Iterator[Quantity]:
    """Each number, with its unit and any period, as an exact value."""
    done = 0
    for match in _NUMBER.finditer(text):
        if match.start() >= done and (amount := _amount(text, match)):
            rate = _RATE.match(text, amount.end)  # It lies past the end in "16 hours or more a week".
            done = rate.end() if rate else amount.end
            yield amount


def _amount(text: str, match: re.Match[str]) -> Quantity | None:
    start, end = match.span()
    value = float((match["figures"] or "1").replace(",", ""))
    value *= _SCALES.get((match["scale"] or "").strip().lower().removesuffix("s"), 1)
    dimension, unit, noun_end = "number", "", end
    if currency := match["currency"]:
        dimension, unit = "money", _CURRENCIES.get(currency.lower(), currency.upper())
    elif named := next(((found, row) for row in _UNITS if (found := row[0].match(text, end))), None):
        end, (_, dimension, unit, size) = named[0].end(), named[1]
        value *= size
        if dimension == "duration" and (old := _OLD.match(text, end)):
            dimension, end = "age", old.end()
    elif birthday := re.match(r"(?:st|nd|rd|th) birthday\b|s\b(?<!\d{4}s)", text[end : end + 12], re.IGNORECASE):
        if birthday[0] == "s" and not re.search(r"(?i)(?:over|under)[ -]$", text[max(0, start - 6) : start]):
            return None
        dimension, unit, end = "age", "year", end + birthday.end()
    elif text[end : end + 1].isalpha() or (value == 1 and _is_pronoun(text, start, end)):
        return None
    elif (noun := _NOUN.match(text, end)) and noun[1].lower() not in _NOT_NOUNS:
        unit, noun_end = noun[1].lower(), noun.end()
    per = ""
    if rate := _RATE.match(text, max(end, noun_end)):
        period = (rate["period"] or rate["adverb"]).lower()
        per, end = _PERIOD_NAMES.get(period, period.removesuffix("ly")), end if rate["limit"] else rate.end()
    value = round(value, 6)
    return Quantity(start, end, dimension, unit, (value,), Range(value, value), (start, end), per)


def _is_pronoun(text: str, start: int, end: int) -> bool:
    """As in "one of these" and "no one"."""
    return text.startswith((" of ", "-off"), end) or bool(_PRONOUN_ONE.search(text, max(0, start - 9), start))
