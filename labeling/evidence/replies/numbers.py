"""Reads a reply by its numbers: "it's £850" is yes to "Is it under £1,000?"."""

import re

from labeling.evidence.replies.clauses import bare_words
from labeling.evidence.replies.question import NEGATION, Question
from labeling.quantities import Quantity, find_quantities, implies, text_implies
from segmenter.english.lexicon import AUXILIARIES
from segmenter.english.person import OTHER_PEOPLE

_TOPICS = (
    r"earn\w*|income|salary|wages?|take home|turnover|profits?",
    r"sav(?:ings?|ed)|in the bank|capital",
    r"rent",
    r"owe[sd]?|debts?|arrears|loan",
    r"costs?|price|worth|valued?",
    r"live[ds]?|living|resident|moved",
    r"work\w*|employed|job",
)
_LIMIT_BEFORE_UNIT = re.compile(r" (or (?:more|less|fewer)) (hours|days|weeks|months|years)\b")
_NO_UNIT = re.compile(r" (?:mate|love|dear|pal|sir|sadly|thanks|lol|actually|all in|altogether|in total)\b")
_ALTERNATIVE = rf"\bor (?:\w+ ){{0,2}}#|#.*\bor\b|\bor (?:{AUXILIARIES}|get|earn|work|live|own)\b"
_ANOTHER_TIME = re.compile(r"\b(?:used to|will|next|soon|last year|before|then|each|was|were)\b")


def compare_numbers(question: Question, asked: str, reply: str) -> bool | None:
    """Return what the quantities in `reply` say of the question, whose own text is `asked`.

    It is None if they leave it open, or may be about another person, thing or time.
    """
    asked, reply = _LIMIT_BEFORE_UNIT.sub(r" \2 \1", asked), _NO_UNIT.sub("", reply)
    quantities = find_quantities(asked)
    if not quantities or question.expects_yes or not _is_same_matter(question, bare_words(reply)):
        return None
    if question.is_negative and not any(quantity.negated for quantity in quantities):
        return None
    if len(quantities) == 2 and asked[quantities[0].phrase[1] : quantities[1].phrase[0]] == " or ":
        return _is_either(quantities, find_quantities(reply))
    answer = text_implies(reply, asked)
    rest = asked.lower()
    for start, end in (quantity.phrase for quantity in reversed(quantities)):
        rest = f"{rest[:start]}#{rest[end:]}"
    # One part of "over 60 and retired" can rule it out but not settle it, and one of "over 60 or retired" the reverse.
    return None if re.search(r"\band\b" if answer else _ALTERNATIVE, rest) else answer


def _is_either(choices: list[Quantity], said: list[Quantity]) -> bool | None:
    """For "11 or 12 years old" and "under 18 or over 65"."""
    if len(said) != 1:
        return None
    answers = {implies(said[0], choice) for choice in choices}
    is_exact_age = all(quantity.dimension == "age" and not quantity.range.direction for quantity in [*choices, *said])
    return True if True in answers else False if answers == {False} or (is_exact_age and not said[0].negated) else None


def _is_same_matter(question: Question, said: str) -> bool:
    def topics(text: str) -> set[str]:
        return {topic for topic in _TOPICS if re.search(rf"\b(?:{topic})\b", text)}

    if question.is_about_the_person and re.search(rf"\b(?:{OTHER_PEOPLE})\b", said):
        return False
    if re.match(r"i am\b", said) and question.subject != "you" and question.has(OTHER_PEOPLE):
        return False
    if _ANOTHER_TIME.search(said) and question.auxiliary in ("am", "is", "are", "do", "does"):
        return bool(re.fullmatch(r"(?:it|they|that) (?:was|were) .*", said)) and not NEGATION.search(said)
    asked_topics, said_topics = topics(question.words), topics(said)
    return not (asked_topics and said_topics) or bool(asked_topics & said_topics)
