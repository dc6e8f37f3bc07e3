"""Finds a text's quantities, and reads the comparison around each."""

import functools
import re

from labeling.quantities.amounts import SCALES, find_amounts
from labeling.quantities.converting import in_unit_of, scaled
from labeling.quantities.dates import find_dates, whole_year
from labeling.quantities.periods import PERIOD, period_name, times_a_year
from labeling.quantities.quantity import Quantity, Range
from segmenter.english.lexicon import ABOVE, BELOW, LESS, MORE
from segmenter.english.numerals import in_figures

_BEFORE = {
    "at_least": rf"at least|(?:a )?min(?:imum|\.)?(?: \w+)??(?: of| is|:)?|(?:on|at|in) or (?:after|above|over)"
    rf"|{MORE} than or equal to|equal to or (?:{MORE} than|above|over)|reach(?:ed|es)?|>=|≥",
    "at_most": r"at most|(?<!went )(?<!gone )(?<!goes )(?<!going )(?<!\bit )(?<!adds )up to(?: and including)?"
    rf"|(?:a )?max(?:imum|\.)?(?: \w+)??(?: of| is|:)?|within|capped at"
    rf"|(?:on|at|in) or (?:before|below|under)|{LESS} than or equal to|limited to"
    rf"|equal to or (?:{LESS} than|below|under)|<=|≤",
    "just_over": r"(?:just|slightly|a (?:little|bit)) (?:over|above|more than)",
    "just_under": r"(?:just|slightly|a (?:little|bit)) (?:under|below|less than)|nearly|almost|not quite",
    "over": rf"(?:{MORE}|taller|wider|deeper|faster|stronger) th[ae]n|north of|(?<!turn )(?<!turns )over|above"
    r"|(?<!look )(?<!looks )(?<!looking )after|beyond|exceed(?:s|ed|ing)?|in excess of|upwards of|>",
    "under": rf"(?:{LESS}|cheaper|narrower|slower) th[ae]n|under|below|before|prior to|not yet|<",
    "about": r"about|abt|around(?: about)?|close to|roughly|approx(?:imately|\.)?|circa|~",
    "since": r"from|since|starting(?: on| from)?|as of",
    "by": r"by|until|till|through",
}
_FILLER = r"(?:(?:the|your|their|his|her|my|age|aged|of|last|past|next|previous|you turn|you reach|turning|a total) )*"
_COMPARISON = re.compile(
    r"(?<![a-z])(?P<denied>(?:no|not) )?"
    rf"(?:{'|'.join(f'(?P<{kind}>{words})' for kind, words in _BEFORE.items())})[ -]?{_FILLER}$",
    re.IGNORECASE,
)
_AFTER = re.compile(
    r"(?: (?!or |and )[a-z]+)??(?:"
    rf"(?P<at_least>\+| plus\b(?! \w)| (?:or|and|&) (?:{ABOVE}|up|upwards?)\b| onwards?\b"
    r"| at least\b(?! \w)| minimum\b)"
    rf"|(?P<at_most> (?:or|and|&) (?:{BELOW})\b| at (?:the )?(?:most|latest)\b| max(?:imum)?\b)"
    r"|(?P<about> or so\b|-?ish\b))(?! than| (?:the age|[£$€]?\d))",
    re.IGNORECASE,
)
_RECENT = re.compile(r"\b(?:in|during|over) the (?:last|past|next|previous) ", re.IGNORECASE)
_JOINER = re.compile(r" ?- ?| (?:to|through|until|up to|(?P<and>and)) (?:the )?", re.IGNORECASE)
_OPENER = re.compile(rf"\b(?:(?P<between>between)|from) (?:ages )?{_FILLER}(?:ages of )?$", re.IGNORECASE)
_SECOND_LIMIT = re.compile(r",? (?:and|but) (?:is |are )?", re.IGNORECASE)
_AGE_BEFORE = re.compile(
    r"\b(?:age[ds]?:?(?: of| is)?|turn(?:s|ed|ing)?|older than|younger than"
    r"|(?:i|you|s?he|we|they)(?:'m|'re|'s| am| is| are"
    r"| was| were)|(?:am|are|is|was|were) (?:i|you|s?he|they)|(?:you|they) must be|im|child(?:ren)?|people|anyone)"
    r"(?: (?:not|only|just|now|still|already))? $",
    re.IGNORECASE,
)
_AGE_WORD = re.compile(r"\b(?:age[ds]?|older|younger|turn\w*)\b", re.IGNORECASE)
_NEGATION = re.compile(
    r"(?:\b(?:not|never|cannot)|n't)"
    r"(?: (?!if\b|when\b|unless\b|but\b|and\b|because\b|until\b|as\b"
    r"|since\b|i\b|it\b)[\w']+){0,3} $",
    re.IGNORECASE,
)
_SCALE = re.compile(rf"(?<![a-z])({'|'.join(SCALES)})\b", re.IGNORECASE)
_PERIOD_BEFORE = re.compile(rf"(?<![a-z]){PERIOD.pattern}(?:(?! and | but )[a-z ':,()])*$", re.IGNORECASE)
_WEIGHS = re.compile(r"\b(?:weigh|heav|lighter)", re.IGNORECASE)
_REACH = 60
"""How many characters before a value may bear on it."""
_ROUGHLY = 0.1
"""How far from its value "about 50" may lie, as a share."""


def find_quantities(text: str, start: int = 0, end: int | None = None) -> list[Quantity]:
    """Return the quantities of `text[start:end]` in order, with offsets into the whole text.

    "Aged 18 to 24" and "over 18 but under 25" are one quantity each.
    """
    return list(_find(text, start, len(text) if end is None else end))


@functools.lru_cache(maxsize=4096)
def _find(text: str, start: int, end: int) -> tuple[Quantity, ...]:
    copy = in_figures(text, start, end)
    plain = copy.text
    dates = find_dates(plain)
    amounts = [a for a in find_amounts(plain) if not any(d.start < a.end and a.start < d.end for d in dates)]
    quantities: list[Quantity] = []
    for value in sorted([*dates, *(whole_year(a) if _is_year(plain, a) else a for a in amounts)]):
        compared = _compared(plain, value)
        scales = _SCALE.findall(text, *copy.original(value.start, value.end))
        scale = SCALES[scales[-1].lower()] if scales and value.dimension in ("money", "number") else 1
        last = quantities[-1] if quantities else None
        if last and (both := _between(plain, last, value, scale) or _limits(plain, last, compared)):
            quantities[-1] = both
        else:
            quantities.append(compared)
    placed = []
    for i, quantity in enumerate(quantities):
        (start, end), phrase = copy.original(quantity.start, quantity.end), copy.original(*quantity.phrase)
        read = _in_clause(plain, quantity, quantities[i - 1] if i else None)
        placed.append(read._replace(start=start, end=end, phrase=phrase))
    return tuple(placed)


def _before(pattern: re.Pattern[str], text: str, offset: int) -> re.Match[str] | None:
    return pattern.search(text, max(0, offset - _REACH), offset)


def _is_year(text: str, amount: Quantity) -> bool:
    if amount.dimension != "number" or amount.per or not re.fullmatch(r"(?:19|20)\d\d", text[slice(*amount[:2])]):
        return False
    before = text[max(0, amount.start - 15) : amount.start].lower()
    if before.endswith((" in ", "before ", "after ", "since ", "until ", "later than ", "earlier than ")):
        return True
    return not amount.unit.endswith("s") and not before.endswith(("than ", "over ", "under ", "least ", "most "))


def _compared(text: str, value: Quantity) -> Quantity:
    """The value with the range that the words just before or after it give."""
    before, after = _before(_COMPARISON, text, value.start), _AFTER.match(text, value.end)
    kind = before.lastgroup if before else None
    recent = _RECENT.search(text, max(0, value.start - 25), value.end)
    if value.dimension == "duration" and recent and recent.end() >= value.start:
        return value._replace(range=_range("at_most", value), phrase=(recent.start(), value.end))
    if kind in ("since", "by"):
        is_moment = value.dimension in ("date", "age") or (before and _AGE_WORD.search(before[0]))
        kind = {"since": "at_least", "by": "at_most"}[kind] if is_moment else None
    if after and kind in (None, "about"):
        return value._replace(range=_range(after.lastgroup, value), phrase=(value.start, after.end()))
    if not before or not kind:
        return value
    extent = _range(kind, value)
    if before["denied"] and extent.direction:
        (extent,) = extent.complement()
    return value._replace(range=extent, phrase=(before.start(), value.end))


def _range(kind: str | None, value: Quantity) -> Range:
    exact = value.range
    margin = 0 if value.dimension == "date" else _ROUGHLY * abs(exact.high)
    match kind:
        case "at_least":
            return Range(low=exact.low)
        case "at_most":
            return Range(high=exact.high, includes_high=exact.includes_high)
        case "over":
            return exact.complement()[1]
        case "under":
            return exact.complement()[0]
        case "just_over" if margin:
            return Range(exact.high, exact.high + margin, includes_low=False)
        case "just_under" if margin:
            return Range(exact.low - margin, exact.low, includes_high=False)
    return exact._replace(low=exact.low - margin, high=exact.high + margin)


def _between(text: str, first: Quantity, second: Quantity, scale: float) -> Quantity | None:
    """One quantity for "18 to 24" or "between £5 and £10", or None. In "20-25k" the second's `scale` serves both."""
    joiner, opener = _JOINER.fullmatch(text, first.end, second.start), _before(_OPENER, text, first.start)
    if not joiner or len(first.values) > 1 or (joiner["and"] and not (opener and opener["between"])):
        return None
    low = in_unit_of(first, second)
    if low is None or low.values[0] > second.values[0]:
        return None
    if low.values[0] * scale <= second.values[0]:
        low = scaled(low, scale)
    named = first if second.dimension == "number" and first.dimension != "number" else second
    return named._replace(
        start=first.start,
        end=second.end,
        values=(low.values[0], second.values[-1]),
        range=second.range._replace(low=low.values[0]),
        phrase=(opener.start() if opener else first.start, second.end),
        per=second.per or first.per,
    )


def _limits(text: str, first: Quantity, second: Quantity) -> Quantity | None:
    """One quantity for "over 18 but under 25", or None if the two are not such limits."""
    if not _SECOND_LIMIT.fullmatch(text, first.phrase[1], second.phrase[0]):
        return None
    other = in_unit_of(second, first)
    if not other or first.range.direction * other.range.direction != -1 or not first.range.overlaps(other.range):
        return None
    lower, upper = (first.range, other.range)[:: first.range.direction]
    named = second if first.dimension == "number" else first
    return named._replace(
        start=first.start,
        end=second.end,
        values=tuple(sorted(first.values + other.values)),
        range=Range(lower.low, upper.high, lower.includes_low, upper.includes_high),
        phrase=(first.phrase[0], second.phrase[1]),
    )


def _in_clause(text: str, quantity: Quantity, previous: Quantity | None) -> Quantity:
    """The quantity with what its clause adds: its period, that it is an age or a weight, or that it is denied."""
    start, end = quantity.phrase
    may_recur = quantity.dimension in ("money", "number") or quantity.unit == "hour"
    if may_recur and not quantity.per and not (previous and previous.per and start - previous.end < _REACH):
        period = _PERIOD_BEFORE.search(text, max(0, start - _REACH, previous.end if previous else 0), start)
        if period and times_a_year(period_name(period)) and not re.match(r"(?i)an? |p(?!er )", period[0]):
            quantity = quantity._replace(per=period_name(period))
    if quantity.unit == "GBP" and "pound" in text[start:end].lower() and _WEIGHS.search(text):
        quantity = quantity._replace(dimension="weight", unit="lb")
    is_bare = quantity.dimension == "number" and not quantity.unit and not quantity.per
    says_age = _AGE_WORD.search(text, max(0, start - 5), end)
    if is_bare and max(quantity.values) <= 125 and (says_age or _before(_AGE_BEFORE, text, start)):
        quantity = quantity._replace(dimension="age", unit="year")
    elif quantity.dimension == "duration" and says_age:
        quantity = quantity._replace(dimension="age")
    return quantity._replace(negated=bool(_before(_NEGATION, text, start)))
