"""The values that a statement gives of some kind, whatever limit they will be held against."""

import re
from typing import NamedTuple

from labeling.evidence.arithmetic.combining import time_between, with_range
from labeling.evidence.arithmetic.measures import PROFIT, SAVINGS, Measure, has, without
from labeling.evidence.arithmetic.passages import CHANGE, CORRECTION, MARK, Passage, Said, marked_passage, passage_texts
from labeling.evidence.arithmetic.people import kind_of, owner
from labeling.evidence.arithmetic.times import MOST_DAYS_SINCE, time_since, time_since_words
from labeling.evidence.arithmetic.wordings import in_plain_terms
from labeling.quantities import Quantity, Range
from labeling.quantities.comparing import are_comparable
from labeling.quantities.quantity import DAYS_IN
from segmenter.english.lexicon import MONTHS

_BREAK = re.compile(
    r"[,.;:!?()\n…–—]| - |(?=\b(?:and|but|plus|while|whereas|because|so(?! far)|although|though)\b|[&+])"
)
_SOON = rf"next (?:week|month|birthday)|tomorrow|soon|shortly|this (?:week|month)|in (?:{'|'.join(MONTHS)})"
_WILL_TURN = r"(?:will (?:be|turn)|(?:be )?turning|turns?|going to (?:be|turn))(?= #)"
BEGAN = r"moved(?: in| here)?|arrived|came(?: here)?|got here|started|began|joined|bought|born|since"
_LOSS = r"loss|lost|overdrawn|in the red|deficit"
_BY_AN_AMOUNT = (
    rf"(?:{CHANGE}|up|down)(?: \w+){{0,3}} (?:by|of) #|(?:{CHANGE}) #|extra #"
    r"|# (?:more|less|extra|over|under|above|below|short|off|higher|lower|older|younger|(?:pay )?(?:rise|raise|cut))"
)
_FROM_THAT = re.compile(
    r"# (?:(?:(?P<over>over|above|more|older|higher|longer)|under|below|less|fewer|younger|lower|short(?: of)?|shy of)"
    r"(?: than)?(?: that| it| the (?:limit|threshold))?)$"
    r"|(?:(?P<above>over|above)|under|below|short)(?: that| it)? by #$"
)


class Value(NamedTuple):
    """A value that a person gives."""

    quantity: Quantity
    words: str
    """Their own words for it."""
    clause: str
    """The words around it that are still to be accounted for, in lower case, with "#" in its place."""
    person: str
    """The word for whom it belongs to, or nothing."""
    passage: str
    """The reply, or the scenario's sentence, as it was written."""
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    """The clauses of that passage that give no such value."""
    further: tuple[Quantity, ...] = ()
    """The other quantities of its clause, and of clauses that only add to it, such as "for 3 months"."""
    beyond: int = 0
    """1 if it is how far something lies above the limit ("£500 over that"), and -1 if below."""
    is_change: bool = False
    """Whether it is a difference from something unknown: "it went up by £80"."""
    is_asked: bool = False
    """Whether it stands in a question."""


def find_values(statement: str, wanted: Quantity, measure: Measure | None, is_reply: bool) -> list[Value]:
    """Return the values that compare with `wanted`, in order, but for those that the person corrects."""
    values = []
    for text in [statement] if is_reply else passage_texts(statement):
        passage = marked_passage(text, in_plain_terms(text, wanted, measure), wanted.dimension == "duration")
        values += _values_of(_with_recent_days(passage) if wanted.dimension == "duration" else passage, wanted, measure)
    return values


def _with_recent_days(passage: Passage) -> Passage:
    """The passage with "i moved in #0 ago" for "I moved in last week"."""
    said = list(passage.said)

    def marked(match: re.Match[str]) -> str:
        said.append(Said(time_since_words(match[2]), match[2]))
        return f"{match[1]}#{len(said) - 1} ago"

    recently = rf"(^|\b(?:{BEGAN}) (?:\w+ ){{0,3}}?)({'|'.join(MOST_DAYS_SINCE)})\b(?! \w)"
    return Passage(passage.text, re.sub(recently, marked, passage.marked), said)


def _values_of(passage: Passage, wanted: Quantity, measure: Measure | None) -> list[Value]:
    clauses = [" ".join(each) for part in _BREAK.split(passage.marked) if (each := re.findall(r"#?\w+|[&+%]", part))]
    placed: list[tuple[int, Value]] = []
    used, person, since_last = set(), "", ""
    for place, clause in enumerate(clauses):
        marks = list(MARK.finditer(clause))
        said = {mark: passage.said[int(mark[1])] for mark in marks}
        fitting = {mark: q for mark in marks if (q := _as_wanted(said[mark].quantity, clause, wanted, measure))}
        since_last += f" {clause}"
        for mark, quantity in fitting.items():
            before, after = (MARK.sub("", words) for words in (clause[: mark.start()], clause[mark.end() :]))
            person = owner(before, after, wanted.dimension == "age") or person
            further = tuple(said[other].quantity for other in marks if other not in fitting)
            words = " ".join(f"{before}#{after}".split())
            value = _in_clause(Value(quantity, said[mark].words, words, person, passage.text, further=further), measure)
            if said[mark].quantity.dimension == "date" != wanted.dimension and value.quantity.range.direction:
                value = value._replace(clause=value.clause.replace("#", "# ago"))
            value = value._replace(is_asked=bool(re.search(rf"{mark[0]}\b[^.!,;\n]*\?", passage.marked)))
            if placed and _replaces(value, placed[-1][1], since_last):
                value = _in_place_of(placed.pop()[1], value)
            placed.append((place, value))
            used.add(place)
            since_last = after
        if not fitting:
            person = owner(clause, "", wanted.dimension == "age") or person
    # In "£590, not £950" the second says nothing more.
    placed = [each for each in placed if not re.fullmatch("(?:and |but )?not #", each[1].clause)] or placed
    rest = {place: clause for place, clause in enumerate(clauses) if place not in used}
    loose = [passage.said[int(mark[1])].quantity for clause in rest.values() for mark in _fragment_marks(clause)]
    return [
        value._replace(
            before=tuple(clause for other, clause in rest.items() if other < place),
            after=tuple(clause for other, clause in rest.items() if other > place),
            further=(*value.further, *loose),
        )
        for place, value in placed
    ]


def _fragment_marks(clause: str) -> list[re.Match[str]]:
    return list(MARK.finditer(clause)) if re.match(r"(?:\w+ ){0,3}#", clause) and not owner(clause, "", False) else []


def _as_wanted(quantity: Quantity, clause: str, wanted: Quantity, measure: Measure | None) -> Quantity | None:
    """The quantity as a value of the wanted kind, or None if it is of another."""
    if quantity.dimension == "date" and wanted.dimension == "duration" and len(quantity.values) == 2:
        first, last = (quantity._replace(range=Range(day, day + 1)) for day in quantity.values)
        is_of_days = quantity.range.high - last.range.low == 1
        return time_between(first, last) if is_of_days else None
    if quantity.dimension == "date" and wanted.dimension in ("age", "duration") and not wanted.per:
        is_start = has("born|birth|dob" if wanted.dimension == "age" else BEGAN, clause) or quantity.range.direction > 0
        if not is_start or (wanted.dimension == "age" and quantity.range.direction):
            return None
        first_day = (
            quantity.range._replace(high=quantity.range.low + 366) if quantity.range.direction > 0 else quantity.range
        )
        return time_since(quantity._replace(range=first_day))._replace(dimension=wanted.dimension)
    if quantity.dimension == "number" and wanted.dimension != "number":
        # The word after it is no unit in "850 mate" or "zero savings", but it is in "3 children".
        is_count = quantity.unit.endswith(("s", "children", "people")) and not (
            measure and wanted.dimension == "money" and has(measure.words, quantity.unit)
        )
        is_unfit = wanted.dimension == "age" and (
            quantity.per or has("born", clause) or not 0 <= quantity.values[0] <= 125
        )
        return None if is_count or is_unfit or wanted.dimension == "date" else quantity._replace(unit="")
    if wanted.dimension == "age" and quantity.dimension == "duration":
        is_age = (
            not quantity.per
            and quantity.unit not in ("hour", "minute")
            and not has("(?:for|in|within|since) #\\d+|ago", clause)
        )
        return quantity._replace(dimension="age") if is_age else None
    if wanted.dimension == "number" and not wanted.unit:
        return quantity if quantity.dimension in ("number", "age") else None
    if wanted.dimension == "duration" and quantity.per and not wanted.per and wanted.unit not in ("hour", "day"):
        return None  # "30 hours a week" is no length of service.
    is_alike = quantity.dimension == wanted.dimension
    return quantity if is_alike and (wanted.dimension != "number" or are_comparable(quantity, wanted)) else None


def _in_clause(value: Value, measure: Measure | None) -> Value:
    """The value with what the words around it do to it. Those words are then accounted for."""
    quantity, clause = value.quantity, value.clause
    if difference := _FROM_THAT.search(clause):
        sign = 1 if difference["over"] or difference["above"] else -1
        return value._replace(clause=f"{clause[: difference.start()]}#", beyond=sign)
    if has(_BY_AN_AMOUNT, clause) and not has("and another|plus", clause):
        return value._replace(is_change=True)
    if has(CHANGE, clause) and has("to #", clause) and not has("will|going|would|next", clause):
        return value._replace(clause=without(f"{CHANGE}|to(?= #)", clause))
    if (measure is PROFIT or measure is SAVINGS) and has(_LOSS, clause) and quantity.range.low > 0:
        low, high, includes_low, includes_high = quantity.range
        loss = with_range(quantity, Range(-high, -low, includes_high, includes_low))
        return value._replace(quantity=loss, clause=without("overdrawn|in the red", clause))
    if quantity.dimension in ("age", "number") and measure and measure.dimension == "age":
        return _turning(value)
    return value


def _turning(value: Value) -> Value:
    """ "I turn 18 next month" is 17, and "I turned 18 in 2020" is 18 or more."""
    age, clause = value.quantity.range.low, value.clause
    if value.quantity.range.high != age or value.quantity.unit not in ("", "year"):
        return value
    waits = [each for each in value.further if each.dimension == "duration" and each.unit in DAYS_IN]
    is_soon = has(_SOON, clause) or any(each.values[-1] * DAYS_IN[each.unit] < 365 for each in waits)
    is_soon |= any(each.unit.endswith("of the year") for each in value.further)
    is_soon &= not has("next year", clause)
    is_to_come = has(_WILL_TURN, clause) or has(f"# (?:{_SOON}|next year)|# in$", clause)
    if is_to_come and not has("when|if|until|once|after|turned|was|were", clause):
        extent = Range(age - 1 if is_soon else 0, age - 1)
        left = without(f"{_WILL_TURN}|{_SOON}|next year", clause)
        return value._replace(quantity=with_range(value.quantity, extent), clause=left, words="", further=())
    if has("turned", clause) and not has("when|after|before|until", clause):
        recently = "just|recently|yesterday|today|(?:last|this) (?:week|month)"
        extent = Range(age, age) if has(recently, clause) else Range(low=age)
        left = without(f"turned|{recently}|last year|ago", clause)
        return value._replace(quantity=with_range(value.quantity, extent), clause=left, further=())
    return value


def _replaces(value: Value, earlier: Value, between: str) -> bool:
    is_same_person = not earlier.person or kind_of(value.person) == kind_of(earlier.person)
    is_corrected = has(f"{CORRECTION}|no", between.partition("#")[0]) and not has("and|plus|also|forgot", between)
    return is_same_person and is_corrected and not has("not #", value.clause)


def _in_place_of(earlier: Value, value: Value) -> Value:
    """A correction keeps what it leaves unsaid: "I earn £590 a week, sorry, £950"."""
    quantity = value.quantity._replace(per=value.quantity.per or earlier.quantity.per)
    if quantity.dimension == "number":
        quantity = quantity._replace(dimension=earlier.quantity.dimension, unit=earlier.quantity.unit)
    clause = earlier.clause.replace("#", without(f"{CORRECTION}|no", value.clause))
    return value._replace(quantity=quantity, clause=" ".join(clause.split()))
