"""A statement's passages, with each quantity standing as a mark: "i earn #0 and my wife earns #1"."""

import re
from collections.abc import Callable
from typing import NamedTuple

from labeling.evidence.arithmetic.combining import product, time_between, with_range
from labeling.evidence.replies.clauses import plain_text
from labeling.quantities import Quantity, Range, find_quantities
from labeling.quantities.converting import in_unit_of
from labeling.quantities.periods import EACH
from segmenter.english.sentences import sentence_spans

MARK = re.compile(r"#(\d+)")
CORRECTION = (
    r"sorry|oops|whoops|typo|(?:i )?meant?|actually|wait|correction|make that|(?:scratch|ignore) that|or rather"
    r"|my (?:mistake|bad)|i lied|tell a lie"
)
CHANGE = (
    r"(?:went|gone|goes|going|put it|is|was) (?:up|down)|(?:in|de)crease[sd]?|r[io]sen?|raised?|dropp?(?:ed)?"
    r"|f[ae]ll(?:en)?|cut|reduced|changed"
)
_GOES_ON = re.compile(rf"(?i)\W*(?:{CORRECTION}|but|no|that|not any|at least|well|or so|just kidding|plus)\b")
_TIMES = re.compile(
    r"(?: \w+s)?,? (?:(?:and )?(?:(?:i|we|he|she) )?(?:work|do)(?:s|es|ing)? "
    r"|(?:at|for|of|on|x|×|\*|@|times|costing|paying|with|in|worth) )?"
)
_DAYS = ("day", "week", "month", "year")
_FROM_TO = re.compile(
    r",? (?:to|until|till|-|(?:and )?(?:i |we )?(?:(?:came|got|flew|was|come) (?:back|home)|back|returned|left|ended))"
    r"(?: on| in)?(?: the)? "
)


class Said(NamedTuple):
    """A quantity, and the person's words for it."""

    quantity: Quantity
    words: str


class Passage(NamedTuple):
    """Words that are read together."""

    text: str
    """As the person wrote them."""
    marked: str
    """In lower case and without contractions, with "#0" for the first of `said`."""
    said: list[Said]


def passage_texts(scenario: str) -> list[str]:
    """Return a scenario's sentences, each with any that follow to correct or qualify it."""
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(scenario, is_chat=True):
        spans.append((spans.pop()[0] if spans and _GOES_ON.match(scenario, start) else start, end))
    return [scenario[start:end] for start, end in spans]


def marked_passage(text: str, plain: str, wants_duration: bool) -> Passage:
    """Return the passage `text`, read as `plain`. Neighbours that make one value have one mark."""
    plain = plain.replace("#", " ")
    joins: list[_Join] = [_either, _multiplied, *([_elapsed] if wants_duration else [])]
    found: list[Quantity] = []
    for quantity in find_quantities(plain):
        if found and quantity.phrase[0] < found[-1].phrase[1]:  # As "over" in "18 or over 21".
            quantity = quantity._replace(phrase=(found[-1].phrase[1], quantity.phrase[1]))
        if found:
            gap = plain[found[-1].phrase[1] : quantity.phrase[0]].lower()
            if both := next(filter(None, (join(found[-1], gap, quantity) for join in joins)), None):
                quantity = both._replace(phrase=(found.pop().phrase[0], quantity.phrase[1]))
        found.append(quantity)
    pieces, done = [], 0
    for number, quantity in enumerate(found):
        pieces += [plain[done : quantity.phrase[0]], f" #{number} "]
        done = quantity.phrase[1]
    marked = re.sub(r"[^\S\n]+", " ", plain_text("".join(pieces) + plain[done:]))
    return Passage(text, marked, [Said(quantity, plain[slice(*quantity.phrase)]) for quantity in found])


_Join = Callable[[Quantity, str, Quantity], Quantity | None]


def _either(first: Quantity, gap: str, second: Quantity) -> Quantity | None:
    """ "5 or 6 years" is anything from the one to the other."""
    low = in_unit_of(first, second) if gap == " or " else None
    if not low or low.range.direction or second.range.direction or not 0 < second.range.high / 3 <= low.range.low:
        return None
    named = first if second.dimension == "number" and first.dimension != "number" else second
    extent = Range(min(low.range.low, second.range.low), max(low.range.high, second.range.high))
    return with_range(named, extent)._replace(per=second.per or first.per)


def _multiplied(first: Quantity, gap: str, second: Quantity) -> Quantity | None:
    """ "3 nights at £90 a night", "3 x £90" and "three 12-hour shifts a week"."""
    if not _TIMES.fullmatch(gap) and gap.strip() not in ("x", "×"):
        return None
    if both := product(first, second) or product(second, first):
        return both
    is_count = (
        first.dimension == "number" and second.dimension not in ("number", "age", "date") and first.range.high <= 50
    )
    if is_count and (gap.split()[-1:] in (["x"], ["×"], ["*"], ["of"]) or (gap == " " and second.unit not in _DAYS)):
        return product(second._replace(per=EACH), first._replace(per=first.per or second.per))
    return None


def _elapsed(first: Quantity, gap: str, second: Quantity) -> Quantity | None:
    return time_between(first, second) if _FROM_TO.fullmatch(gap) else None
