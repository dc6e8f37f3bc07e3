"""Whether a question asks the opposite of what a unit says."""

from collections.abc import Sequence

from labeling.rule import Rule
from labeling.words import NEGATIVE_PREFIXES, Word, words_of
from segmenter.units import Span

_NEGATORS = frozenset("not no never without cannot neither none nobody nothing unable unless except excluding".split())
_NEGATING_PAIRS = frozenset(
    {("other", "than"), ("apart", "from"), ("fail", "to"), ("fails", "to"), ("failed", "to"), ("failing", "to")}
)
_NOT_NEGATING_PAIRS = frozenset({("not", "only"), ("not", "limited"), ("no", ".")})
# A negation before one of these belongs to the outcome: "you cannot claim if you rent".
_SCOPE_OPENERS = frozenset("if when unless except because but provided whether until while ;".split())
_OPPOSITES = [
    (
        "over above more older greater higher longer least minimum exceed exceeds",
        "under below less younger fewer lower shorter most maximum up",
    ),
    ("inside within in", "outside"),
    ("before", "after"),
]


def is_negated(rule: Rule, question: str, span: Span, unit_index: int) -> bool:
    """Whether Yes to the question makes the unit, as written, false. `span` is the part that it asks about.

    It counts the negations in both, and an odd total means yes. "Are you a student?" negates "you are not a student"
    and "unless you are a student", and "Are you under 18?" negates "you are over 18".
    """
    unit, asked = rule.units[unit_index], words_of(question)
    start, end = rule.shared(span, unit_index)
    words = rule.words_in(unit)
    inside = [i for i, word in enumerate(words) if start <= word.start < end]
    if not inside:
        return False
    asked_stems = {word.stem for word in asked if word.is_content}
    first = next((i for i in inside if words[i].stem in asked_stems), inside[0])
    scope = _scope_start(words, first, unit.kind)
    stated = words[scope : inside[-1] + 1]
    # A question that carries on into another unit repeats that unit's negations, which are not this one's.
    elsewhere = [word for word in rule.words_in(span) if not start <= word.start < end]
    asked_negations = max(0, negations(asked, stated) - negations(elsewhere, asked))
    return (negations(stated, asked) + asked_negations + _is_opposite(words[scope:], asked)) % 2 == 1


def _scope_start(words: Sequence[Word], first: int, kind: str) -> int:
    """The first word whose negation bears on the word `first`."""
    openers = [i for i in range(first + 1) if words[i].form in _SCOPE_OPENERS]
    if openers:
        # "except if" and "unless and until" negate as their first word does.
        return next((i for i in openers[-2:] if openers[-1] - i <= 2 and words[i].form in _NEGATORS), openers[-1])
    if kind == "bullet":
        return 0
    # In a main clause, a far negation is the outcome's: "you cannot charge VAT on exempt goods".
    content = [i for i in range(first) if words[i].is_content and words[i].form not in _NEGATORS]
    return content[-2] + 1 if len(content) > 1 else 0


def negations(words: Sequence[Word], other: Sequence[Word] = ()) -> int:
    """Count the negations in `words`, outside brackets.

    A prefix counts only if `other` has the word without it: "unpaid" is a negation beside "paid", and not alone.
    """
    other_forms = {word.form for word in other}
    forms = [word.form for word in words if word.form != "-"]
    count = depth = 0
    for before, form, after in zip(["", *forms], forms, [*forms[1:], ""], strict=False):
        depth = max(0, depth + (form == "(") - (form == ")"))
        if depth or (form, after) in _NOT_NEGATING_PAIRS or ((before, form) == ("or", "not") and "whether" in forms):
            continue
        bare = {form.removeprefix(prefix) for prefix in NEGATIVE_PREFIXES if len(form) > len(prefix) + 3} - {form}
        is_prefixed = after in other_forms if form == "non" else form not in other_forms and bool(bare & other_forms)
        count += form in _NEGATORS or (form, after) in _NEGATING_PAIRS or is_prefixed
    return count


def _is_opposite(stated: Sequence[Word], asked: Sequence[Word]) -> bool:
    """Opposite words about the same number or name, as in "over 18" and "under 18"."""

    def bounded(words: Sequence[Word], side: str) -> set[str]:
        bounds = set()
        for i in (i for i, word in enumerate(words) if word.form in side.split()):
            before = [word.stem for word in words[max(0, i - 5) : i] if word.stem[0].isdigit()]
            follows_number = before and words[i - 1].form in ("or", "and")  # As in "18 years or over".
            bounds.update(before[-1:] if follows_number else [w.stem for w in words[i + 1 : i + 5] if w.is_content][:1])
        return bounds

    for sides in _OPPOSITES:
        (stated_first, stated_second), (asked_first, asked_second) = (
            [bounded(w, s) for s in sides] for w in (stated, asked)
        )
        same = (stated_first & asked_first) | (stated_second & asked_second)
        if ((stated_first & asked_second) | (stated_second & asked_first)) - same:
            return True
    return False
