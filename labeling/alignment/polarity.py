"""Whether a question asks the opposite of what a unit says."""

import re
from collections.abc import Sequence

from labeling.quantities import Quantity, find_quantities, is_opposite, same_value
from labeling.rule import Rule
from segmenter.english.lexicon import ABOVE, BELOW, word_list
from segmenter.english.negations import NEGATORS, negations
from segmenter.english.words import Word, words_of
from segmenter.units import Span

# A negation before one of these belongs to the outcome: "you cannot claim if you rent".
_SCOPE_OPENERS = frozenset("if when unless except because but provided whether until while ;".split())
_MORE = ABOVE | word_list("least minimum exceed exceeds beyond")
_LESS = BELOW | word_list("most maximum up by within")
_OPPOSITES = [(_MORE, _LESS), (word_list("inside within in"), word_list("outside"))]
_COMPARISONS = _MORE | _LESS
_NO = r"(?:no|n|none|nil|never|false|✗|✘|❌|must not(?: be| have)?|not (?:allowed|permitted|accepted))"
_ANSWERED_NO = re.compile(rf"(?:^| )(?:[:|=?–—-] (?:- )?{_NO}(?: [|.,;]| \(|$)|\( {_NO} \)|[✗✘❌](?: \|)?$)")
_DANGLING_NEGATION = re.compile(
    r"\b(?:not|never|cannot|neither)(?: (?:already|currently|also|be|been|have|had|do|done|either))*"
    r"(?: (?:any|either) of (?:the following|these)(?: things)?)?(?: [:—–-])*$"
    r"|\b(?:have|has|be|are|is) (?:no|none of (?:the following|these))(?: :)?$"
)


def is_negated(rule: Rule, question: str, span: Span, unit_index: int) -> bool:
    """Whether Yes to the question makes the unit, as written, false. `span` is the part that it asks about.

    It counts the negations in both, and an odd total means yes. "Are you a student?" negates "you are not a student",
    "unless you are a student", "Student: no", and "be a student" in a list under "You must not:". "Are you under 18?"
    negates "you are over 18".
    """
    unit, asked = rule.units[unit_index], words_of(question)
    start, end = rule.shared(span, unit_index)
    words = rule.unit_words[unit_index]
    inside = [i for i, word in enumerate(words) if start <= word.start < end]
    if not inside:
        return False
    asked_stems = {word.stem for word in asked if word.is_content}
    first = next((i for i in inside if words[i].stem in asked_stems), inside[0])
    scope, last = _scope_start(words, first, unit.kind), inside[-1]
    stated = words[scope : last + 1] + _suffix(words[last + 1 :])
    if limits := _same_limit(rule, words[scope:], question, asked):
        stated, asked = _outside(stated, limits[0]), _outside(asked, limits[1])
        is_reversed = is_opposite(*limits)
    else:
        is_reversed = _has_opposite_words(words[scope:], asked)
        stated, asked = _without_lone_limit(stated, asked), _without_lone_limit(asked, words[scope:])
    # A question that carries on into another unit repeats that unit's negations, which are not this one's.
    elsewhere = [word for word in rule.words_in(span) if not start <= word.start < end]
    asked_negations = max(0, negations(asked, stated) - negations(elsewhere, asked))
    answered_no = _is_answered_no(rule, words[first], words[last], stated)
    total = negations(stated, asked) + asked_negations + is_reversed + answered_no
    # In "You must not: * keep a dog if you rent", the lead-in does not deny "you rent".
    if is_denied_by_lead_in(rule, unit_index):
        item = rule.words_in((rule.sentences[rule.sentence_at(unit.start)].start, words[min(first + 1, last)].end))
        total += not any(word.form in _SCOPE_OPENERS for word in item)
    return total % 2 == 1


def is_denied_by_lead_in(rule: Rule, unit_index: int) -> bool:
    """Whether a list item completes a negation, as under "You must not:". Under "You cannot claim if:" it does not."""
    lead_ins = (" ".join(word.form for word in rule.words_in(span)) for span in rule.lead_ins(unit_index))
    return sum(bool(_DANGLING_NEGATION.search(lead_in)) for lead_in in lead_ins) % 2 == 1


def _scope_start(words: Sequence[Word], first: int, kind: str) -> int:
    """The first word whose negation bears on the word `first`."""
    openers = [i for i in range(first + 1) if words[i].form in _SCOPE_OPENERS]
    if openers:
        # "except if" and "unless and until" negate as their first word does.
        return next((i for i in openers[-2:] if openers[-1] - i <= 2 and words[i].form in NEGATORS), openers[-1])
    if kind == "bullet" or words[0].form == "nor":
        return 0
    # In a main clause, a far negation is the outcome's: "you cannot charge VAT on exempt goods".
    content = [i for i in range(first) if words[i].is_content and words[i].form not in NEGATORS]
    scope = content[-2] + 1 if len(content) > 1 else 0
    return min([scope, *(i for i in range(first) if words[i].form == "nor")])


def _suffix(following: Sequence[Word]) -> list[Word]:
    """The "-free" of "debt-free", or of "debt free", from the words that follow "debt" in its unit."""
    forms = [word.form for word in following[:2]]
    if forms == ["-", "free"]:
        return list(following[:2])
    return list(following[:1]) if forms[:1] == ["free"] and not any(w.is_content for w in following[1:3]) else []


def _is_answered_no(rule: Rule, first: Word, last: Word, counted: Sequence[Word]) -> bool:
    """As in a form or a table: "Homeowner: no". It is False if that "no" is among the words already `counted`."""
    rest = rule.words_in((first.start, rule.sentences[rule.sentence_at(first.start)].end))
    rest += rule.words_in((rest[-1].end, rest[-1].end + 8))[:2] if rest and rest[-1].form == "?" else []
    ends_field = (i for i, word in enumerate(rest) if word.start > last.start and word.form in (",", ";"))
    field = rest[: next(ends_field, len(rest))]
    answer = _ANSWERED_NO.search(" ".join(word.form for word in field))
    if not answer:
        return False
    opening = answer.string.count(" ", 0, answer.start() + 1)
    is_first_field = not any(word.form in (":", "|", "=") for word in field[:opening])
    is_counted = any(word in counted and word.form in NEGATORS for word in field[opening + 1 : opening + 2])
    return is_first_field and not is_counted


def _same_limit(
    rule: Rule, stated: Sequence[Word], question: str, asked: Sequence[Word]
) -> tuple[Quantity, Quantity] | None:
    """The unit's and the question's comparisons with one limit, if they have such."""
    if not all(any(word.stem[0].isdigit() or word.form in _COMPARISONS for word in side) for side in (asked, stated)):
        return None
    asked_limits = [quantity for quantity in find_quantities(question) if quantity.range.direction]
    limits = find_quantities(rule.text, stated[0].start, stated[-1].end) if asked_limits else []
    pairs = [(limit, asked_limit) for limit in limits if limit.range.direction for asked_limit in asked_limits]
    pairs = [pair for pair in pairs if same_value(*pair) or is_opposite(*pair)]
    return min(pairs, key=lambda pair: is_opposite(*pair), default=None)


def _outside(words: Sequence[Word], quantity: Quantity) -> list[Word]:
    return [word for word in words if not quantity.phrase[0] <= word.start < quantity.phrase[1]]


def _without_lone_limit(words: Sequence[Word], other: Sequence[Word]) -> list[Word]:
    """Leave out the "no" of "no later than", unless `other` compares too. It sets a limit, and denies nothing."""
    forms = [word.form for word in words]
    if "than" not in forms or any(word.form in _COMPARISONS for word in other):
        return list(words)
    return [word for i, word in enumerate(words) if not (word.form == "no" and forms[i + 2 : i + 3] == ["than"])]


def _has_opposite_words(stated: Sequence[Word], asked: Sequence[Word]) -> bool:
    """Opposite words about the same number or name, as in "over 18" and "under 18"."""

    def bounded(words: Sequence[Word], side: frozenset[str]) -> set[str]:
        bounds = set()
        for i in (i for i, word in enumerate(words) if word.form in side):
            before = [word.stem for word in words[max(0, i - 5) : i] if word.stem[0].isdigit()]
            follows_number = before and words[i - 1].form in ("or", "and")  # As in "18 years or over".
            bounds.update(before[-1:] if follows_number else [w.stem for w in words[i + 1 : i + 5] if w.is_content][:1])
        return bounds

    stated_forms, asked_forms = {word.form for word in stated}, {word.form for word in asked}
    for sides in _OPPOSITES:
        if not any(stated_forms & one and asked_forms & other for one, other in (sides, sides[::-1])):
            continue
        (stated_first, stated_second), (asked_first, asked_second) = (
            [bounded(w, s) for s in sides] for w in (stated, asked)
        )
        same = (stated_first & asked_first) | (stated_second & asked_second)
        if ((stated_first & asked_second) | (stated_second & asked_first)) - same:
            return True
    return False
