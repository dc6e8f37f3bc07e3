"""States a condition with the person's own value in place of its limit, for an entailment model to confirm."""

import re

from labeling.evidence.arithmetic.conditions import Condition, without_periods
from labeling.evidence.arithmetic.measures import has
from labeling.evidence.arithmetic.people import SELF, THEY, WE, kind_of
from labeling.evidence.arithmetic.values import Value
from segmenter.english.questions import as_sentence


def hypothesis(value: Value, condition: Condition, is_part: bool = False, is_whole: bool = True) -> str:
    """Return "My income is £700 a month." or, for a part of a sum, "My wife gets £700 a month."

    Unless `is_whole`, it leaves out what the condition asks beside its limit.
    """
    words, limit = _words(value, condition), condition.limits[0]
    if is_part and condition.measure and condition.measure.part_verb:
        return _said_of(value, condition.measure.part_verb, words)
    if limit.dimension == "age" and has("born", value.clause):
        return _said_of(value, "was born", f"in {value.words}")
    is_plain_age = condition.tense == "perfect" or (condition.tense == "present" and not is_whole)
    if limit.dimension == "age" and (condition.scope or is_plain_age):
        return _said_of(value, "be", words)
    if condition.scope and condition.measure and condition.measure.part_verb:
        return _said_of(value, condition.measure.part_verb, words)
    frame = without_periods(condition.frame) if value.quantity.per else condition.frame
    frame = frame if is_whole else re.sub(r"(#.*?),? (?:and|or) .*", r"\1.", frame)
    if has("ago", value.clause):
        frame = re.sub(
            r"\bfor (?:the (?:last|past) )?#",
            "#" if words.lower().startswith("since") else "since #",
            frame.replace("# ago", "#"),
        )
    elif limit.dimension == "duration" and not re.search(r"\b(?:for|by|of|is|was|am|are|be) #|# \w", frame):
        frame = frame.replace("#", "in #" if condition.tense == "past" and limit.range.direction < 0 else "#")
    return as_sentence(frame.replace("#", words).rstrip(" ."))


def _words(value: Value, condition: Condition) -> str:
    quantity, limit, words = value.quantity, condition.limits[0], value.words
    if not words:  # An age still to come.
        words = f"under {quantity.range.high + 1:g}"
    if quantity.negated:
        words = f"not {words}"
    if limit.dimension == "age":
        words = re.sub(r"(?i)[ -]?(?:(?:years?|yrs?)[ -]?)?(?:olds?|y/?o)$", "", words)
        return f"{words} old" if re.search(r"(?i)(?:day|week|month|year)s?$", words) else f"{words} years old"
    if limit.dimension == "date":
        return (
            words
            if quantity.range.direction
            else f"{'on' if words[:1].isdigit() and not words.isdigit() else 'in'} {words}"
        )
    if limit.dimension == "duration":
        words += f" {limit.unit}s" if quantity.dimension == "number" and not quantity.per else ""
        words += (
            " ago" if has("# ago", value.clause) and re.search(r"(?i)^(?!last|this).*(?:s|\ba \w+)$", words) else ""
        )
    return words


def _said_of(value: Value, verb: str, words: str) -> str:
    kind = kind_of(value.person)
    if kind in (SELF, WE, "") or value.person == "they":
        subject = "they" if value.person == "they" else "we" if kind == WE else "I"
        verb = verb if verb != "be" else "am" if subject == "I" else "are"
    else:
        subject = f"my {value.person}" if kind != THEY else "he" if value.person in ("he", "his", "him") else "she"
        verb = {"be": "is", "have": "has"}.get(verb, verb if " " in verb else f"{verb}s")
    return as_sentence(f"{subject} {verb} {words}")
