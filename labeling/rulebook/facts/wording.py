"""A fact in English: the yes-or-no question about one value of it, and that value with its unit."""

import re
from fractions import Fraction

from labeling.evidence.arithmetic.conditions import without_periods
from labeling.quantities import find_quantities
from labeling.rulebook.facts.fact import Fact, shown_number
from segmenter.english.lexicon import AUXILIARIES, BE

CURRENCY_SIGNS = {"GBP": "£", "USD": "$", "EUR": "€"}
_ASIDE = r",.*|\(.*|\?.*"
_AS_YES_OR_NO = [
    (re.compile(pattern, re.IGNORECASE), frame)
    for pattern, frame in [
        (rf"how old ({BE} .+)", r"\1 #"),
        (r"how many people (?:live|are)(?: there)? (in .+)", r"are there # \1"),
        (rf"how many .+? {BE}(?: there)? (.+)", r"are there # \1"),
        (r"how many (?:hours|days|weeks|months|years) (ha(?:ve|s) .+)", r"\1 for #"),
        (rf"how (?:many .+?|much(?: money)?) ({AUXILIARIES} (?:you|your \w+) \w+)(.*)", r"\1 #\2"),
        (rf"how much (\w+) ({AUXILIARIES} (?:you|your \w+) \w+)(.*)", r"\2 # in \1\3"),
        (rf"how long ({AUXILIARIES} .+?)(?: for)?", r"\1 for #"),
        (rf"where ({AUXILIARIES} .+)", r"\1 in #"),
        (rf"(?:when|how \w+|wh(?:at|ich)(?: \w+){{0,3}}?) ({AUXILIARIES} .+)", r"\1 #"),
    ]
]


def question_about(fact: Fact, value_words: str) -> str:
    """Return "Are you over 62 years old?" for the fact that asks "How old are you?" and "over 62 years old"."""
    asked = without_periods(re.sub(_ASIDE, "", fact.question.replace("#", "")))
    asked = re.sub(r"(?i)^what['’]s", "what is", asked)
    frames = (match.expand(frame) for pattern, frame in _AS_YES_OR_NO if (match := pattern.fullmatch(asked)))
    frame = next(frames, f"is your {fact.name.replace('_', ' ')} #")
    return f"{frame[0].upper()}{frame[1:]}?".replace("#", value_words)


def in_words(fact: Fact, number: float | Fraction) -> str:
    """Return a value as a person would say it: "$4,500 a month", "62 years old" or "3 May 2020"."""
    if fact.type not in ("number", "money"):
        return fact.shown(number).replace("_", " ")
    figures = shown_number(number)
    amount = f"{CURRENCY_SIGNS[fact.unit]}{figures}" if fact.unit in CURRENCY_SIGNS else f"{figures} {fact.unit}"
    return " ".join(filter(None, [amount.strip(), "old" * _is_age(fact), period_words(fact)]))


def period_words(fact: Fact) -> str:
    """Return "a year" or "every 4 weeks", or nothing for a fact that is no rate."""
    return fact.per and (f"every {fact.per}s" if " " in fact.per else f"a{'n' * (fact.per == 'hour')} {fact.per}")


def unit_asked_for(fact: Fact) -> str:
    """Return the unit that a fact's question names: "hours" for "How many hours do you work?"."""
    counted = re.match(r"(?i)how many (\w+)", fact.question)
    return counted[1].lower() if counted else "years" * _is_age(fact)


def is_measured(fact: Fact) -> bool:
    """Return whether a number's unit is a measure, such as years, and not a thing, such as children."""
    return any(quantity.dimension != "number" for quantity in find_quantities(in_words(fact, 2)))


def is_counted(fact: Fact) -> bool:
    """Return whether it is how many there are of something, and so a whole number."""
    return fact.question.lower().startswith("how many") and not (fact.per or is_measured(fact))


def asks_own_age(fact: Fact) -> bool:
    """Return whether it is the age of the person who is asked."""
    return bool(re.match(r"(?i)how old are you\W*$|what is your age\W*$", fact.question))


def second_question(fact: Fact) -> str:
    """Return what to ask if the reply to a fact's question could not be used, or was too vague."""
    return f"{fact.question} Please give {fact.wanted}."


def _is_age(fact: Fact) -> bool:
    return bool(re.match(r"(?i)how old\b|.*\bage\W*$", fact.question))
