"""What the values in a reply or a scenario say to a question with a limit."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from labeling.evidence.arithmetic.accounting import (
    has_unknown_unit,
    is_about_another,
    is_accounted_for,
    names_measure,
    own_stems,
)
from labeling.evidence.arithmetic.comparing import extent_of
from labeling.evidence.arithmetic.conditions import Condition, conditions_in, is_denied
from labeling.evidence.arithmetic.hypotheses import hypothesis
from labeling.evidence.arithmetic.measures import has, without
from labeling.evidence.arithmetic.people import PERSON
from labeling.evidence.arithmetic.readings import readings
from labeling.evidence.arithmetic.tenses import is_of_another_time
from labeling.evidence.arithmetic.values import Value, find_values
from labeling.quantities import Range, find_quantities
from segmenter.english.asking import condition_question
from segmenter.english.lexicon import AUXILIARIES
from segmenter.english.words import content_stems

Check = tuple[str, str]
_NO_SECOND_PART = rf"(?:{PERSON}|savings|income|capital) (?:and|or) (?!{AUXILIARIES}\b)\w+|when [^#]*$"
"""An "and" or "or" within a subject, a measure or a time joins no second condition."""
_MOST_QUANTITIES = 100
"""A statement with more is left open: it is a table, and its sums would be guesses."""


class Calculation(NamedTuple):
    """One way to read a statement's numbers."""

    answer: bool | None
    """What the numbers say to the question, supposing that the checks hold.

    None: they bear on it but do not settle it, or it would take a guess.
    """
    checks: tuple[Check, ...] = ()
    """(premise, hypothesis) pairs for an entailment model to confirm. Empty only if every word is accounted for."""
    words: str = ""
    """The sentences that hold the values."""
    extent: Range | None = None
    """What the value may be, in the limit's unit and period."""


def calculate(
    question: str, statement: str, *, quote: str = "", negated: bool = False, is_reply: bool = False
) -> list[Calculation]:
    """Return each way in which the values of a whole reply or scenario may answer `question`.

    The list is empty if the condition has no limit, or the statement no value that could bear on it. Otherwise keep
    those whose checks all hold, and settle only if they agree, as `by_numbers` does. Each is sound by itself: a part
    of a sum is never offered as the whole. `quote` is the rule's own words, which Yes makes false if `negated`.
    """
    conditions, is_reversed = conditions_in(question, quote), False
    if not conditions and quote.strip():
        asked, is_reversed = condition_question(quote, "")
        conditions, is_reversed = conditions_in(asked, quote), is_reversed != negated
    if conditions and len(find_quantities(statement)) > _MOST_QUANTITIES:
        return [Calculation(None)]
    each = [_calculations(condition, statement, is_reply) for condition in conditions]
    calculations = each[0] if len(each) == 1 else _of_several_limits(each, conditions)
    return [
        c._replace(answer=None if c.answer is None else c.answer != is_reversed) for c in dict.fromkeys(calculations)
    ]


def _of_several_limits(each: Sequence[list[Calculation]], conditions: Sequence[Condition]) -> list[Calculation]:
    """For "over 60 and earn under £200": one limit can rule it out, and only all of them settle it."""
    if not any(each):
        return []
    decides = has("or", conditions[0].words)
    if decides and has("and", conditions[0].words):
        return [Calculation(None)]
    decisive = [c for calculations in each for c in calculations if c.answer is decides]
    if decisive or not all(len(calculations) == 1 and calculations[0].answer is not None for calculations in each):
        return decisive or [Calculation(None)]
    _, checks, words, _ = zip(*(calculations[0] for calculations in each), strict=True)
    return [Calculation(not decides, tuple(itertools.chain(*checks)), " ".join(dict.fromkeys(words)))]


def _calculations(condition: Condition, statement: str, is_reply: bool) -> list[Calculation]:
    found = find_values(statement, condition.limits[0], condition.measure, is_reply)
    if not found and is_reply and _needs_today(statement, condition):
        return [Calculation(None)]
    found = [value for value in found if _could_bear(value, found, condition, is_reply)]
    values = [value for value in found if not is_about_another(value, condition)]
    values = [value for value in values if not is_of_another_time(value, condition)] or values
    if not values or is_denied(condition):
        return [Calculation(None, ((value.passage, hypothesis(value, condition)),)) for value in found]
    calculations = []
    for answer, used, are_parts, amount in readings(values, condition, statement, is_reply):
        if any(has_unknown_unit(value, condition) for value in used):
            answer = amount = None
        answer, is_whole = _beside_the_limit(answer, used, condition)
        unsure = [value for value in used if is_whole is None or not is_accounted_for(value, condition, is_reply)]
        checks = [(value.passage, hypothesis(value, condition, are_parts, is_whole is not False)) for value in unsure]
        words = " ".join(dict.fromkeys(value.passage for value in used))
        calculations.append(
            Calculation(answer, tuple(dict.fromkeys(checks)), words, amount and extent_of(amount, condition))
        )
    return calculations


def _needs_today(reply: str, condition: Condition) -> bool:
    """As an age does to "Were you born before 1960?", and a date to "Was it in the last 30 days?"."""
    dimensions = {quantity.dimension for quantity in [condition.limits[0], *find_quantities(reply)]}
    return "date" in dimensions and bool(dimensions & {"age", "duration"})


def _could_bear(value: Value, values: Sequence[Value], condition: Condition, is_reply: bool) -> bool:
    """A number without a unit needs a question, or a word, to say what it is."""
    quantity, limit = value.quantity, condition.limits[0]
    if value.words.lower() == "zero":
        return names_measure(value, condition) or is_accounted_for(value, condition, is_reply)
    if limit.dimension == "duration" and has("ago", value.clause) and not condition.looks_back:
        return is_reply
    if quantity.dimension == "age" and limit.dimension == "number":
        return is_reply
    if is_reply or quantity.dimension != "number" or (quantity.unit and limit.unit):
        return is_reply or not value.beyond
    if limit.dimension == "age":
        return has(r"(?:am|is|are|was|be|at|aged?|only|just|now|both|and) #|^#$", value.clause) or not value.words
    if has("and|another|plus", value.clause) and any(
        other.passage == value.passage and other is not value for other in values
    ):
        return True
    if limit.dimension not in ("money", "number"):
        return names_measure(value, condition) and (limit.unit == "hour" or limit.dimension != "duration")
    is_sum = limit.dimension == "money" and (quantity.per or has(r"\w*\dk|grand|million", value.words.lower()))
    return bool(is_sum or names_measure(value, condition) or own_stems(condition) & content_stems(value.clause))


def _beside_the_limit(
    answer: bool | None, used: Sequence[Value], condition: Condition
) -> tuple[bool | None, bool | None]:
    """The answer, given what else the condition asks, and whether a check must state the whole of it.

    One part of "over 60 and retired" can rule it out but not settle it, and one of "over 60 or retired" the reverse.
    """
    rest = without(_NO_SECOND_PART, condition.words)
    is_age = condition.limits[0].dimension == "age" and condition.tense == "present" and condition.person
    needs_more = has(r"and|^are you an?", rest) or bool(is_age and own_stems(condition) and not has("or", rest))
    if condition.others and has("and|or", rest):
        return answer, False
    if answer is False and has("or|ever", rest):
        return None, False
    if answer and needs_more:
        is_said = own_stems(condition) <= content_stems(" ".join(value.passage for value in used))
        return True if is_said else None, None
    return answer, not (needs_more or has("or", rest))
