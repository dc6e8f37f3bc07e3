"""Whether a value is given for the time that a condition means."""

import re

from labeling.evidence.arithmetic.conditions import Condition
from labeling.evidence.arithmetic.measures import has
from labeling.evidence.arithmetic.people import PERSON
from labeling.evidence.arithmetic.values import Value
from segmenter.english.lexicon import ADVERBS
from segmenter.english.verbs import is_past

_PAST = r"was|were|had|did|used to|last (?:\w+ )?(?:year|month|week)|previously|formerly|back (?:in|then)|ago"
FUTURE = r"will|would|going (?:to|up|down)|next (?:year|month|week)|soon"
_SUBJECT_AND_VERB = re.compile(rf"\b(?:{PERSON}|it) (?:{ADVERBS} )?([a-z]+)")


def is_of_another_time(value: Value, condition: Condition) -> bool:
    """Whether its clause has another tense than the condition. A fragment has none."""
    if has("ago", value.clause) and (condition.looks_back or has("born|birth|dob", value.clause)):
        return False
    clause = value.clause
    verbs = [verb for verb in _SUBJECT_AND_VERB.findall(clause) if verb not in ("got", "aged", "combined")]
    is_result = bool(condition.measure and has("profits?", condition.words) and verbs in (["made"], ["lost"]))
    if has(FUTURE, clause):
        return condition.tense != "future"
    if has(_PAST, clause) or (any(map(is_past, verbs)) and not is_result):
        return condition.tense != "past"
    return condition.tense in ("past", "future") and has("am|is|are|now|currently", clause)


def is_out_of_date(value: Value, condition: Condition) -> bool:
    """Whether a value that changes, such as an income, is plainly of another time. A price may be: "it was £5"."""
    if not is_of_another_time(value, condition) or condition.tense in ("past", "future"):
        return False
    changes = condition.measure and (condition.measure.recurs or condition.measure.parts)
    is_superseded = any(has("but|now|until|since", words) for words in (value.clause, *value.after))
    return has(f"{FUTURE}|used to", value.clause) or (has(_PAST, value.clause) and bool(changes or is_superseded))
