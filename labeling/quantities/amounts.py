"""Numbers with their units, in a text whose numbers are in figures."""

import re
from collections.abc import Iterator

from labeling.quantities.periods import PERIOD, period_name
from labeling.quantities.quantity import DAYS_IN, UNIT_SIZES, Quantity, Range
from segmenter.english.words import FUNCTION_WORDS

_CURRENCIES = {"£": "GBP", "$": "USD", "us$": "USD", "€": "EUR", "₹": "INR", "rs": "INR", "¥": "JPY"}
SCALES = {
    "k": 1e3, "grand": 1e3, "hundred": 100, "thousand": 1e3, "lakh": 1e5, "m": 1e6, "million": 1e6, "crore": 1e7,
    "mil": 1e6, "bn": 1e9, "billion": 1e9,
}  # fmt: skip
_KINDS_OF_PERIOD = "(?:full|whole|calendar|consecutive|continuous|qualifying|complete|tax)"
_SQUARE = r"(?:square |sq\.? ?)"
_UNITS = [
    (re.compile(rf"[ -]?(?:{spellings})(?![a-z²³])", re.IGNORECASE), dimension, unit, size)
    for spellings, dimension, unit, size in [
        (r"%|per ?cent|pct", "percent", "%", 1),
        (r"pounds?(?: sterling)?|quid|gbp|£(?! ?\d)", "money", "GBP", 1),
        (r"pence|(?<=\d)p", "money", "GBP", 0.01),
        (r"dollars?|bucks|usd|\$(?! ?\d)", "money", "USD", 1),
        (r"cents?", "money", "USD", 0.01),
        (r"euros?|eur|€(?! ?\d)", "money", "EUR", 1),
        (r"rupees?|inr", "money", "INR", 1),
        (r"yen|jpy", "money", "JPY", 1),
        (r"(?:working|business) days?", "duration", "working day", 1),
        (r"mins?", "duration", "minute", 1),
        (r"hrs?|h", "duration", "hour", 1),
        (r"wks?", "duration", "week", 1),
        (r"mos|mths?", "duration", "month", 1),
        (r"yrs?", "duration", "year", 1),
        (r"y/?o", "age", "year", 1),
        *((rf"(?:{_KINDS_OF_PERIOD} )?{unit}s?", "duration", unit, 1) for unit in DAYS_IN),
        (rf"{_SQUARE}(?:m|met(?:re|er)s?)|m[2²]", "area", "square m", 1),
        (rf"{_SQUARE}(?:ft|foot|feet)|ft[2²]", "area", "square foot", 1),
        (rf"{_SQUARE}(?:yd|yard)s?", "area", "square yard", 1),
        (r"acres?", "area", "acre", 1),
        (r"hectares?|ha", "area", "hectare", 1),
        (r"ml|millilit(?:re|er)s?|cc", "volume", "ml", 1),
        (r"cl|centilit(?:re|er)s?", "volume", "cl", 1),
        (r"l|lit(?:re|er)s?", "volume", "litre", 1),
        (r"cubic met(?:re|er)s?|m[3³]", "volume", "cubic m", 1),
        # British and American ones differ, so these convert to nothing.
        (r"gallons?", "volume", "gallon", 1),
        (r"pints?", "volume", "pint", 1),
        (r"tons?", "weight", "ton", 1),
        (r"mm|millimet(?:re|er)s?", "length", "mm", 1),
        (r"cm|centimet(?:re|er)s?", "length", "cm", 1),
        (r"m|met(?:re|er)s?", "length", "m", 1),
        (r"km|kilomet(?:re|er)s?", "length", "km", 1),
        (r'inch(?:es)?|(?<=\d)in', "length", "inch", 1),
        (r"ft|foot|feet|(?<=\b\d)'(?=\d)", "length", "foot", 1),
        (r"yards?|yds?", "length", "yard", 1),
        (r"miles?", "length", "mile", 1),
        (r"g|grams?", "weight", "g", 1),
        (r"kgs?|kilo(?:gram)?s?", "weight", "kg", 1),
        (r"tonnes?", "weight", "tonne", 1),
        (r"oz|ounces?", "weight", "oz", 1),
        (r"lbs?", "weight", "lb", 1),
        (r"stones?|(?<=\d)(?<!1)st", "weight", "stone", 1),
    ]
]  # fmt: skip
_PERIOD = "|".join(DAYS_IN)
_NUMBER = re.compile(
    r"(?P<minus>(?<![^ (])(?<!\d )-|\b(?:minus|negative) )?"
    r"(?:(?P<currency>[£€₹¥]|(?:\b(?:US|AU?|CA?|NZ|HK))?\$|\b(?:GBP|USD|EUR|INR|CAD|AUD|CHF|Rs))\.? ?(?P<sign>-)?"
    r"|(?<![\w/])(?<!\d[.,:]))"
    r"(?P<figures>(?>\d{1,3}(?:,\d{2,3})*,\d{3}(?!\d)|\d{1,15}+)(?:\.\d++)?+)(?![/:.]?\d)"
    r"(?P<scale>(?:k|bn|mil|(?(currency)m|k))\b| (?:k|mil|grand|hundred|thousand|lakh|million|crore|billion)s?\b)?"
    # "A year" is one year, and so is "the last year".
    rf"|\b(?:an?|(?<=the )(?:last|past|next|previous))(?= (?:full |whole )?(?:{_PERIOD}|mile)\b)",
    re.IGNORECASE,
)
# A few words may stand before the period, as in "£600 in rent a month".
_RATE = re.compile(
    r"(?P<gap> or (?:more|less|fewer|over|under|so)|\+|,? paid"
    r"|(?: (?!(?:and|or|but|at|for|over|within|with|than|to|about|of|i|we|it|is|that|which)\b)[a-z]+){1,3}?)??"
    rf" ?(?:(?<![a-z])|(?=/)){PERIOD.pattern}",
    re.IGNORECASE,
)
_SMALLER = re.compile(r"(?:,? and |,? |(?<=[a-z']))(?P<figures>\d\d?(?:\.\d+)?)(?![.,]?\d)", re.IGNORECASE)
_SUBUNITS = {"foot": 12, "stone": 14, "lb": 16}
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
            done = amount.end
            if rate := _RATE.match(text, amount.end):
                is_counted = amount.dimension == "number" and (rate["gap"] or "").strip().lower() == amount.unit
                done = rate.end()  # It lies past the end in "16 hours or more a week".
                end = done if is_counted or not rate["gap"] else amount.end
                amount = amount._replace(end=end, phrase=(amount.start, end), per=period_name(rate))
            yield amount


def _amount(text: str, match: re.Match[str]) -> Quantity | None:
    start, end = match.span()
    value = float((match["figures"] or "1").replace(",", ""))
    value *= SCALES.get((match["scale"] or "").strip().lower().removesuffix("s"), 1)
    dimension, unit = "number", ""
    if currency := match["currency"]:
        dimension, unit = "money", _CURRENCIES.get(currency.lower(), currency.upper())
    elif named := next(((found, row) for row in _UNITS if (found := row[0].match(text, end))), None):
        end, (_, dimension, unit, size) = named[0].end(), named[1]
        value *= size
        if match["figures"] and size == 1 and (rest := _smaller_part(text, end, dimension, unit)):
            value, end = value + rest[0], rest[1]
        if dimension == "duration" and (old := _OLD.match(text, end)):
            dimension, end = "age", old.end()
    elif birthday := re.match(r"(?:st|nd|rd|th) birthday\b|s\b(?<!\d{4}s)", text[end : end + 12], re.IGNORECASE):
        if birthday[0] == "s" and not re.search(r"(?i)(?:over|under)[ -]$", text[max(0, start - 6) : start]):
            return None
        dimension, unit, end = "age", "year", end + birthday.end()
    elif value <= 12 and text[end : end + 3].strip(" ,.").lower() == "pm":
        return None
    elif PERIOD.match(text, end + text.startswith(" ", end)):
        pass
    elif text[end : end + 1].isalpha() or (value == 1 and _is_pronoun(text, start, end)):
        return None
    elif (noun := _NOUN.match(text, end)) and noun[1].lower() not in _NOT_NOUNS:
        unit = noun[1].lower()
    value = round(-value if match["minus"] or match["sign"] else value, 6)
    return Quantity(start, end, dimension, unit, (value,), Range(value, value), (start, end))


def _smaller_part(text: str, end: int, dimension: str, unit: str) -> tuple[float, int] | None:
    """The value in `unit` and the end of what completes "2 years and 3 months", "5 foot 6" or "40 pounds 50"."""
    if not (part := _SMALLER.match(text, end)):
        return None
    count, end = float(part["figures"]), part.end()
    named = next(((found, row) for row in _UNITS if (found := row[0].match(text, end))), None)
    if not named or (unit == "stone" and named[1][2] == "GBP"):
        in_one = 100 if dimension == "money" or unit == "m" else 60 if unit == "hour" else _SUBUNITS.get(unit, 0)
        is_alone = named or not ("and" in part[0] or "," in part[0] or re.match(r"[a-z-]| (?:times|x)\b", text[end:]))
        end = named[0].end() if named else end + text.startswith('"', end)
        return (count / in_one, end) if is_alone and count < in_one and (in_one < 60 or count >= 10) else None
    found, (_, _, smaller, size) = named
    sizes = next((sizes for sizes in UNIT_SIZES if unit in sizes and smaller in sizes), None)
    share = count * (sizes[smaller] / sizes[unit] if sizes else size if smaller == unit else 1)
    return (share, found.end()) if share < 1 and not _RATE.match(text, found.end()) else None


def _is_pronoun(text: str, start: int, end: int) -> bool:
    """As in "one of these" and "no one"."""
    return text.startswith((" of ", "-off"), end) or bool(_PRONOUN_ONE.search(text, max(0, start - 9), start))
