"""What a condition asks of a value: its limits, whose value it must be, and how to state it with another value."""

import functools
import re
from typing import NamedTuple

from labeling.evidence.arithmetic.measures import HOUSEHOLD, Measure, has, measure_of, without
from labeling.evidence.arithmetic.people import CHILD, PERSON, SELF, THEY, WE, kind_of, people_in
from labeling.evidence.replies.clauses import plain_text
from labeling.quantities import Quantity, Range, find_quantities, same_value
from labeling.quantities.periods import PERIOD
from segmenter.english.lexicon import AUXILIARIES, NEGATIONS
from segmenter.english.person import in_first_person
from segmenter.english.questions import as_sentence, opens_predicate, yes_and_no
from segmenter.english.verbs import is_participle

BOTH, EITHER, ANY, ALL = "both", "either", "any", "all"
_SLOT = "00"
"""Stands for the limit while a question is turned into a sentence, since that needs to see a number."""
_WINDOW = re.compile(r"(?i)(?:in|during|over|within) the (?:last|past|next|previous)\b")
_SOMEONE = rf"{PERSON}|both|either|all|\w+(?:ee|ant|ent|er|one|body)|person"
_BEFORE_AGE = r"an? \w+|is|are|be|been|still|now|currently|not|aged?|reached|turned|the|of|\w+ed (?:and|or)"
_TENSES = {"past": "did|was|were|had", "future": "will|would", "perfect": r"ha(?:ve|s)(?! \w+ got\b)"}


class Condition(NamedTuple):
    """A limit in a yes-or-no question, with what the rest of the question says about it."""

    limits: tuple[Quantity, ...]
    """Any one of which will do: "under 18 or over 65" has two."""
    words: str
    """The question in lower case, with "#" for the limit."""
    quote: str
    """The rule's own words, in lower case."""
    frame: str
    """What Yes says, in the first person and without any negation, with "#" for the limit."""
    measure: Measure | None
    person: str
    """The kind of person whose value is meant: `WE` for a household, and nothing for a thing or a stranger."""
    scope: str
    """`BOTH` or `EITHER` of a couple, `ANY` or `ALL` of some people, or nothing."""
    tense: str
    others: tuple[Quantity, ...]
    """The question's other quantities."""
    looks_back: bool
    """Whether the time since something happened is a value of it."""


@functools.lru_cache(maxsize=4096)
def conditions_in(question: str, quote: str) -> tuple[Condition, ...]:
    """Return a `Condition` for each limit of `question`. `quote` fills in what it leaves unsaid, such as a period."""
    question = " ".join(question.replace("#", " ").split())
    quantities = find_quantities(question)
    limits = [quantity for quantity in quantities if _is_limit(quantity, question)]
    # Beside another limit, "in the last 12 months" only says when.
    limits = [limit for limit in limits if not _WINDOW.match(question, limit.phrase[0])] or limits
    groups: list[list[Quantity]] = []
    for limit in limits:
        if groups and re.fullmatch(r",? or |, ", question[groups[-1][-1].phrase[1] : limit.phrase[0]]):
            groups[-1].append(limit)
        else:
            groups.append([limit])
    return tuple(_condition(question, quote, group, [q for q in quantities if q not in group]) for group in groups)


def _is_limit(quantity: Quantity, question: str) -> bool:
    """Not so the numbers of "Class 2", "the £50 fee" and "a 6-month lease"."""
    if quantity.range.direction or len(quantity.values) > 1:
        return True
    before = question[: quantity.phrase[0]].lower()
    if quantity.dimension == "number":
        is_counted = quantity.per or quantity.unit.endswith(("s", "children", "people"))
        return bool(is_counted and re.search(r"\b(?:have|got|there|for|with|of|employ|own|attend|make|made) $", before))
    return not re.search(r"\b(?:an?|the|your|their|this|that|than) $", before)


def _condition(question: str, quote: str, limits: list[Quantity], others: list[Quantity]) -> Condition:
    start, end = limits[0].phrase[0], limits[-1].phrase[1]
    words = " ".join(re.findall(r"#|\w+", plain_text(f"{question[:start]} # {question[end:]}")))
    before = words.partition("#")[0]
    named = max(limits, key=lambda limit: limit.dimension != "number")
    filled = tuple(_filled_in(limit, named, quote, before) for limit in limits)
    dimension, lower_quote = filled[0].dimension, plain_text(quote)
    measure = measure_of(words, filled[0]) or measure_of(lower_quote, filled[0])
    tense = next((tense for tense, verbs in _TENSES.items() if re.match(rf"(?:{verbs})\b", words)), "present")
    asked = f"{question[:start]}{_SLOT}{question[end:]}"
    asked = re.sub(r"(?i) not\b|n['’]t\b", "", asked, count=1) if filled[0].negated else asked
    frame = re.sub(rf"(?<![\d,.]){_SLOT}(?!\d)", "#", _stated(asked), count=1)
    if tense == "perfect" and len(filled[0].values) == 1 and _is_least(question[:end], filled[0]):
        filled = (filled[0]._replace(range=Range(low=filled[0].values[0])), *filled[1:])
    looks_back = tense == "perfect" or has("ago", words) or bool(_WINDOW.search(question, start, end))
    person, scope = _whose(words, lower_quote, dimension == "age", bool(measure and measure.parts))
    return Condition(filled, words, lower_quote, frame, measure, person, scope, tense, tuple(others), looks_back)


def _stated(asked: str) -> str:
    """In "Is your debt to the fund over £900?" all that stands before the limit is the subject."""
    whole = re.fullmatch(rf"(?i)(is|are|was|were) ((?:your|their|the) .+ (\w+)) {_SLOT}\W*", asked)
    is_subject = whole and (whole[3] == "due" or not opens_predicate(whole[3]))
    if whole and is_subject and not any(map(is_participle, whole[2].split())):
        return in_first_person(as_sentence(f"{whole[2]} {whole[1].lower()} {_SLOT}"))
    return yes_and_no(asked)[0]


def _is_least(up_to_limit: str, limit: Quantity) -> bool:
    """Whoever has had something for three years has had it "for the last 6 months", and at 80 has "turned 70"."""
    if limit.dimension == "age":
        return not limit.range.direction and has("turned|reached", up_to_limit) and not has("just", up_to_limit)
    is_throughout = re.search(r"\bfor the (?:last|past) (?:\S+ )?\w+$", up_to_limit)
    return limit.dimension == "duration" and bool(is_throughout)


def _filled_in(limit: Quantity, named: Quantity, quote: str, before: str) -> Quantity:
    """The limit with the unit and period that its neighbour, the quote or its subject gives it."""
    for source in [named, *(quantity for quantity in find_quantities(quote) if same_value(limit, quantity))]:
        if limit.dimension == "number" and not limit.unit:
            limit = limit._replace(dimension=source.dimension, unit=source.unit)
        if limit.dimension == source.dimension and (source is named or limit.values == source.values):
            limit = limit._replace(per=limit.per or source.per)
    is_bare = limit.dimension == "number" and not limit.unit.endswith(("s", "children", "people")) and not limit.per
    is_said_of_person = re.search(rf"\b(?:{_SOMEONE})(?: (?:is|are|be|still|now|currently|not))* $", before)
    if is_bare and max(limit.values) <= 125 and is_said_of_person and not has("number", before):
        return limit._replace(dimension="age", unit="year")
    return limit


def _whose(words: str, quote: str, is_age: bool, adds_up: bool) -> tuple[str, str]:
    """A condition's `person` and `scope`."""
    before = words.partition("#")[0]
    people = [kind_of(person) for person in people_in(before)]
    if has("you or your|either of you|one of you", words):
        return WE, EITHER
    if has("both (?:of )?(?:your|the)", before):
        return CHILD if CHILD in people else "", ALL
    if has("both|each of you", before) or (has("you and your", before) and not adds_up):
        return WE, BOTH
    if adds_up and has(HOUSEHOLD, f"{words} {quote}"):
        return WE, ""
    subject = re.sub(rf"^(?:{AUXILIARIES}) (?:not )?", "", before)
    scope = ALL if has("all|every\\w*", subject) else ANY if has("any(?:one|body)?|some(?:one|body)", subject) else ""
    if not is_age:
        is_person = re.match(rf"(?:(?:your|the) )?(?:{PERSON}|your)\b", subject)
        return people[0] if is_person and people[0] != THEY else "", scope if not is_person else ""
    if not scope and re.match(r"(?:you (?!an? )|there )", subject) and has("an?|children|kids", subject):
        scope = ANY
    if scope:
        return CHILD if CHILD in people else "", scope
    is_person = re.search(rf"\b(?:{PERSON})(?: s)?(?: (?:{_BEFORE_AGE}))* $", before)
    if re.match(r"you\b", subject) and people == [SELF] and not has("your|the \\w+ (?:is|was)", subject):
        return SELF, ""
    return people[-1] if is_person and people[-1] != THEY else "", ""


def is_denied(condition: Condition) -> bool:
    """Whether the question has a negation that is not simply that of its limit."""
    negations = re.findall(rf"\b{NEGATIONS}\b", condition.words)
    is_leading = re.match(rf"(?:{AUXILIARIES}) not\b", condition.words)
    return bool(is_leading) or len(negations) != condition.limits[0].negated


def without_periods(words: str) -> str:
    """Return `words` without "annual", "a week" and the like."""
    return " ".join(without(f"(?i:{PERIOD.pattern})", words).split())
