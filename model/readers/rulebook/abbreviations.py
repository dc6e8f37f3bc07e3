"""The short names by which people know a rule, such as SCRIE for the Senior Citizen Rent Increase Exemption."""

import re

from labeling.rulebook.rules import BookRule
from model.readers.rulebook.same_question import opening_of

_IN_CAPITALS = re.compile(r"\b[A-Z][A-Z\d]{1,9}\b")
_NAME = re.compile(r"\b[A-Z][a-z'’]+(?:[ -](?:(?:and|for|of|the|&) )*[A-Z][a-z'’]+)+")
_IN_BRACKETS = re.compile(rf"({_NAME.pattern}) \(({_IN_CAPITALS.pattern})\)")
_LEAST_INITIALS = 3


def abbreviations_of(rule: BookRule) -> set[str]:
    """Return, in capitals, those of what the rule gives. One in a condition, as in "get SSI", is not its own."""
    opening = opening_of(rule)
    names = _NAME.findall(rule.question) or _NAME.findall(opening)[:1]
    initials = {"".join(re.findall("[A-Z]", name.removeprefix("The "))) for name in names}
    in_brackets = _IN_BRACKETS.findall(f"{rule.question} {rule.rule_text}")
    defined = {short for name, short in in_brackets if any(name in own or own in name for own in names)}
    leading = set(re.findall(rf"^\W*({_IN_CAPITALS.pattern})\b(?! [A-Z])", opening))
    return {short for short in {*initials, rule.id.upper()} if len(short) >= _LEAST_INITIALS} | defined | leading


def without_abbreviation(question: str, short: str) -> str:
    """Return "Can I get it?" for "Can I get the SCRIE programme?", so that only what it asks is left to compare."""
    return re.sub(
        rf"(?i)(?:\b(?:the|an?) )?\b{re.escape(short)}\b(?: (?:program(?:me)?|scheme|benefits?)\b)?", "it", question
    )
