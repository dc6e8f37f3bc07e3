"""Which of a statement's values answer a condition together: a sum, a couple's two ages, or each by itself."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from labeling.evidence.arithmetic.accounting import names_measure, names_part, own_stems
from labeling.evidence.arithmetic.combining import or_more, total
from labeling.evidence.arithmetic.comparing import amount_of, meets
from labeling.evidence.arithmetic.conditions import ALL, BOTH, EITHER, Condition
from labeling.evidence.arithmetic.measures import TOTAL, has
from labeling.evidence.arithmetic.people import CHILD, PERSON, SELF, WE, kind_of
from labeling.evidence.arithmetic.values import Value
from labeling.quantities import Quantity

_ADDS = r"and|plus|also|another|too|as well|on top|[&+]"
_UNEARNED = r"pensions?|benefits?|allowance|credits?|interest|dividends?"
_ALONE = r"(?:live|living) (?:alone|on my own|by myself)|just me|only (?:earner|income)"


class Reading(NamedTuple):
    """An answer, and the values that it rests on."""

    answer: bool | None
    values: Sequence[Value]
    are_parts: bool = False
    amount: Quantity | None = None
    """The one value, or the sum, that the answer is from."""


def readings(values: Sequence[Value], condition: Condition, statement: str, is_reply: bool) -> list[Reading]:
    """Return what `values` say of the condition's limit. Several readings are alternatives."""
    if condition.scope:
        return _of_several_people(values, condition, statement, is_reply)
    if not (condition.measure and condition.measure.parts) and not has(TOTAL, condition.words):
        if is_reply and len(values) > 1:
            return [_together(values, condition)]
        return [_beside(value, values, condition) for value in values]
    if totals := [value for value in values if has(TOTAL, value.clause)]:
        return [_sum(totals[-1:], condition, statement)]
    # A sentence that does not name the measure may be about anything, so it is read by itself.
    named = {value.passage for value in values if is_reply or names_measure(value, condition)}
    parts = [value for value in values if value.passage in named]
    others = itertools.groupby((value for value in values if value.passage not in named), lambda value: value.passage)
    strays = [_sum(list(group), condition, statement) for _, group in others]
    # A pension is income, but no earnings, and no part of "income from letting".
    is_narrow = own_stems(condition) or (
        has("earn\\w*|salary|wages?", condition.words) and any(has(_UNEARNED, part.clause) for part in parts)
    )
    if not (is_narrow and len(parts) > 1) and all(
        _adds_to(value, parts[:i], condition) for i, value in enumerate(parts) if i
    ):
        return [_sum(parts, condition, statement), *strays] if parts else strays
    # They may be one value said twice, or two to add up.
    answers = {_sum(group, condition, statement).answer for group in [parts, *([part] for part in parts)]}
    return [Reading(answers.pop() if len(answers) == 1 else None, parts), *strays]


def _beside(value: Value, values: Sequence[Value], condition: Condition) -> Reading:
    """A scenario's value by itself, unless it may be a part: "the gift is a $12,000 car plus $10,000 in cash"."""
    amount = amount_of(value, condition)
    neighbours = [other for other in values if other.passage == value.passage]
    answer = meets(amount, condition)
    if condition.limits[0].dimension not in ("age", "date") and any(
        has(_ADDS, other.clause) for other in neighbours[1:]
    ):
        amounts = [each for other in neighbours if (each := amount_of(other, condition))]
        return Reading(answer if amounts and meets(total(amounts), condition) is answer else None, [value])
    return Reading(answer, [value], amount=amount)


def _together(values: Sequence[Value], condition: Condition) -> Reading:
    """Each of a reply's values must give the answer, and so must their sum, since they may be parts."""
    amounts = [amount_of(value, condition) for value in values]
    if condition.limits[0].dimension == "number" and not any(value.quantity.unit for value in values):
        return Reading(None, values)  # "5 and 7" may be the children's ages.
    if condition.limits[0].dimension not in ("age", "date") and all(amounts):
        amounts.append(total([amount for amount in amounts if amount]))
    answers = {meets(amount, condition) for amount in amounts}
    return Reading(answers.pop() if len(answers) == 1 else None, values)


def _adds_to(value: Value, earlier: Sequence[Value], condition: Condition) -> bool:
    is_another_person = all(kind_of(value.person) not in (kind_of(other.person), WE) for other in earlier)
    is_whole = any(kind_of(other.person) == WE and not names_part(other.clause, condition) for other in earlier)
    return names_part(value.clause, condition) or (not is_whole and (is_another_person or has(_ADDS, value.clause)))


def _sum(parts: Sequence[Value], condition: Condition, statement: str) -> Reading:
    amounts = [amount for part in parts if (amount := amount_of(part, condition))]
    if len(amounts) < len(parts):
        return Reading(None, parts, len(parts) > 1)
    is_part = not _is_all(parts, condition, statement)
    amount = total(amounts) if len(parts) > 1 else amounts[0]
    whole = amount if not (amount and is_part) else None if amount.negated else or_more(amount)
    return Reading(meets(amount, condition, is_part), parts, is_part or len(parts) > 1, whole)


def _is_all(parts: Sequence[Value], condition: Condition, statement: str) -> bool:
    """Whether nothing suggests that there is more to add."""
    clauses = " ".join(part.clause for part in parts)
    if has(TOTAL, clauses):
        return True
    for rest in {words for part in parts for words in (*part.before, *part.after)}:
        is_more = names_part(rest, condition) or has("plus|on top|as well|[+]", rest)
        is_another_earner = condition.person == WE and any(
            kind_of(word) != SELF for word in rest.split() if has(PERSON, word)
        )
        if is_more or is_another_earner:
            return False
    if condition.person == WE and {kind_of(part.person) for part in parts} - {"", WE}:
        return len({kind_of(part.person) for part in parts}) > 1 or has(_ALONE, statement.lower())
    return len(parts) > 1 or not names_part(clauses, condition) or has("only|just|all", clauses)


def _of_several_people(values: Sequence[Value], condition: Condition, statement: str, is_reply: bool) -> list[Reading]:
    """One person can settle "either" or "any", and rule out "both" or "all". The reverse takes every one of them."""
    answers = [meets(amount_of(value, condition), condition) for value in values]
    decides = condition.scope not in (BOTH, ALL)
    if decides in answers:
        return [Reading(decides, [value]) for value, answer in zip(values, answers, strict=True) if answer is decides]
    kinds = {kind_of(value.person) for value in values}
    clauses = " ".join(value.clause for value in values)
    if condition.scope in (BOTH, EITHER):
        is_everyone = (
            (len(kinds) > 1 and SELF in kinds) or has("both", clauses) or (len(values) == 2 and kinds <= {"", WE})
        )
    else:
        outermost = "youngest" if (condition.limits[0].range.direction < 0) == decides else "oldest|eldest"
        is_listed = is_reply and len(values) > 1 and condition.person == CHILD
        is_listed |= kinds == {SELF} and not condition.person and has(_ALONE, statement.lower())
        is_everyone = is_listed or has(f"{outermost}|all|both|only (?:child|son|daughter)", clauses)
    return [Reading(not decides if is_everyone and None not in answers else None, values)]
