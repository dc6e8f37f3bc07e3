"""Whether a value's words say, with nothing left over, that it is the value that a condition asks for."""

import re

from labeling.evidence.arithmetic.conditions import Condition, without_periods
from labeling.evidence.arithmetic.measures import (
    GROSS,
    HOUSEHOLD,
    HOUSEHOLD_SIZE,
    INCOME,
    MEASURES,
    NET,
    RESIDENCE,
    TOTAL,
    has,
    without,
)
from labeling.evidence.arithmetic.passages import CORRECTION
from labeling.evidence.arithmetic.people import CHILD, PARTNER, PERSON, SELF, THEY, WE, kind_of
from labeling.evidence.arithmetic.tenses import is_of_another_time
from labeling.evidence.arithmetic.values import BEGAN, Value
from labeling.quantities import same_value
from segmenter.english.lexicon import ADVERBS, AUXILIARIES, DETERMINERS, PREPOSITIONS
from segmenter.english.words import content_stems

_FILLERS = (
    rf"{CORRECTION}|{TOTAL}|{GROSS}|{NET}|{ADVERBS - {'since', 'ever'}}|{DETERMINERS}|{PREPOSITIONS - {'from', 'to'}}"
    r"|at the (?:moment|minute)|at present|right now|these days|at all|all year(?: round)?|on average|more like"
    r"|not (?:quite|yet)(?! #)|give or take|am|is|are|was|were|be|been|have|has|had|got|do|does|did|it|its|that|there|s"
    r"|by|and|but|so|plus|exactly|roughly|approx\w*|about|around|like|well|oh|u[mh]+|erm?|ok|okay|yes|yeah|yep|yup|no"
    r"|nope|nah|sadly|unfortunately|afraid|honestly|thanks|mate|love|dear|lol|here|today|another|#"
)
_VAGUE = r"(?<!my )pay(?:s|ing)?|costs?|charges|gets?|getting|receiv\w+"
_TRAVEL = r"(?:left|went|started|away|from)(?: on| in)?"


def is_about_another(value: Value, condition: Condition) -> bool:
    """Whether its clause names another measure or another person, as "my rent" does beside "your income"."""
    measure, kind = condition.measure, kind_of(value.person)
    if not measure:
        return False
    if not names_measure(value, condition) and not has("^plus", value.clause):
        others = [other for other in MEASURES if other.dimension == measure.dimension and other is not measure]
        if any(has(other.words, without("pays", value.clause)) for other in others) and measure.dimension == "money":
            return True
    if not measure.is_personal or kind in ("", WE) or has("me|us", value.clause.partition(" ")[2]):
        return False
    if condition.person == WE:
        return kind not in (SELF, PARTNER, THEY)
    if condition.scope and condition.person == CHILD and kind == SELF:
        return has("i am #", value.clause)
    if kind == THEY or not condition.person:
        return condition.person == SELF or (has("i am #", value.clause) and not condition.scope)
    return kind != condition.person


def names_measure(value: Value, condition: Condition) -> bool:
    """Whether its clause has a word for the condition's measure, or for a part of it."""
    measure = condition.measure
    return bool(measure and (has(measure.words, value.clause) or has(measure.parts, value.clause)))


def names_part(words: str, condition: Condition) -> bool:
    """Whether `words` name a part of the measure, such as a pension, where the condition asks for more than that."""
    parts = re.findall(rf"\b(?:{condition.measure.parts})\b", words) if condition.measure else []
    return any(part and not content_stems(part) <= content_stems(condition.words) for part in parts)


def is_accounted_for(value: Value, condition: Condition, is_reply: bool) -> bool:
    """Whether all other words are fillers, the condition's own or synonyms of its measure."""
    if "?" in value.passage or is_of_another_time(value, condition) or not _is_same_person(value, condition, is_reply):
        return False
    if any(not any(same_value(each, own) for own in condition.others) for each in value.further):
        return False
    if is_reply:
        return not any(_unexplained(words, value, condition) for words in (value.clause, *value.before, *value.after))
    # A scenario was no answer to the question, so it must say all that the question does.
    is_age = condition.limits[0].dimension == "age"
    is_named = (
        has(r"(?:am|is|are|aged?|born)(?: \w+)? #(?: ago)?$", value.clause)
        if is_age
        else names_measure(value._replace(clause=without(_VAGUE, value.clause)), condition)
    )
    is_whole = own_stems(condition) <= content_stems(value.clause) and condition.tense != "past"
    is_plain = not any(_unexplained(words, value, condition) for words in (value.clause, *value.before))
    after = [words for words in value.after if _unexplained(words, value, condition)]
    return is_named and is_whole and is_plain and (not after or (is_age and after[0].startswith("and ")))


def has_unknown_unit(value: Value, condition: Condition) -> bool:
    """Whether a number without a unit stands before a word that may be one: "15,000 zloty"."""
    following = value.clause.partition("# ")[2].partition(" ")[0]
    is_bare = value.quantity.dimension == "number" and condition.limits[0].dimension not in ("number", "age")
    return is_bare and bool(content_stems(following)) and following in _unexplained(value.clause, value, condition)


def own_stems(condition: Condition) -> set[str]:
    """The condition's words that say more than whose value of which measure it means: "UK" in "lived in the UK"."""
    measure = condition.measure.words if condition.measure else ""
    words = without(
        f"{HOUSEHOLD}|{PERSON}|any\\w*|every\\w*|all|each", without(measure, without_periods(condition.words))
    )
    return content_stems(without(f"{_FILLERS}|{AUXILIARIES}", words))


def _is_same_person(value: Value, condition: Condition, is_reply: bool) -> bool:
    kind, is_personal = kind_of(value.person), bool(condition.measure and condition.measure.is_personal)
    if condition.measure is HOUSEHOLD_SIZE:
        return kind in ("", SELF, WE)
    if not kind or kind == THEY:
        return is_reply and (not kind or condition.person != SELF)
    if condition.person == WE:
        return kind in (SELF, WE, PARTNER)
    if kind == WE:
        is_shared = condition.person == SELF or not (condition.person or is_personal)
        return is_shared and is_reply and condition.limits[0].dimension != "age"
    if not condition.person:
        return is_reply and ((kind == SELF and not is_personal) or (kind == CHILD and bool(condition.scope)))
    return kind == condition.person


def _unexplained(words: str, value: Value, condition: Condition) -> set[str]:
    """The words of a clause that are not accounted for."""
    measure, is_its_clause = condition.measure, words is value.clause
    if not is_its_clause:  # Another clause may say anything, even in the condition's own words: "but I was".
        left = without(f"{CORRECTION}|i am afraid", words)
        return set(left.split()) if has(f"{AUXILIARIES}|#\\d+", left) else set(without(_FILLERS, left).split())
    if (
        measure
        and measure.recurs
        and has("(?:have|has|got) #$", words)
        and not value.quantity.per
        and any(value.quantity.values)
    ):
        return {"have"}  # That is a stock.
    words = without(f"{GROSS}|{NET}", words)
    # "I earn" does not answer for "rental income".
    if measure and not (measure.dimension == "money" and own_stems(condition) - content_stems(words)):
        words = without(measure.parts, without(measure.words, words))
    words = without_periods(words) if value.quantity.per else words
    known = [_FILLERS, "i|we|he|she|they|(?<!on )me|us|mine|hers|ours|[&+]", re.escape(value.person) or "i"]
    known += ["gets?"] * (not measure or measure is INCOME or measure.dimension != "money")
    known += ["man|woman|male|female"] * (value.quantity.dimension == "age")
    known += ["not|never"] * value.quantity.negated + ["ago"] * (
        condition.looks_back and (condition.tense != "perfect" or has(BEGAN, f"{words} {value.words}"))
    )
    known += [_TRAVEL] * (value.quantity.unit == "day" and len(value.quantity.values) > 1)
    known += [re.escape(value.quantity.unit)] * (value.quantity.dimension == "number" and bool(value.quantity.unit))
    known += [BEGAN] * (measure is RESIDENCE and has("ago", words) and not has("bought|started|joined|born", words))
    known += ["born|ago"] * (value.quantity.dimension == "age" and has("born", words))
    known += ["(?<=it )took|late"] * (condition.tense == "past" and value.quantity.dimension == "duration")
    known += [HOUSEHOLD] * (condition.person == WE)
    asked = content_stems(condition.words)
    unknown = without("|".join(known), words).split()
    return {word for word in unknown if not content_stems(word) or not content_stems(word) <= asked}
