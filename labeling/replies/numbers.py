"""Reads a reply by its numbers: "it's £850" is yes to "Is it under £1,000?"."""

import re

from labeling.quantities import find_quantities, text_implies
from labeling.replies.clauses import bare_words
from labeling.replies.question import NEGATION, Question

_OTHER_PEOPLE = (
    "wife|husband|partner|spouse|son|daughter|child|children|kids?|baby|youngest|eldest|oldest|mum|mom|mother|dad"
    "|father|parents?|brother|sister|friend|landlord|employer|he|she"
)
_TOPICS = (
    r"earn\w*|income|salary|wages?|take home|turnover|profits?",
    r"sav(?:ings?|ed)|in the bank|capital",
    r"rent",
    r"owe[sd]?|debts?|arrears|loan",
    r"costs?|price|worth|valued?",
    r"live[ds]?|living|resident|moved",
    r"work\w*|employed|job",
)
_ANOTHER_TIME = re.compile(r"\b(?:used to|will|next|soon|last year|before|then|each|was|were)\b")


def compare_numbers(question: Question, asked: str, reply: str) -> bool | None:
    """Return what the quantities in `reply` say of the question, whose own text is `asked`.

    It is None if they leave it open, or may be about another person, thing or time.
    """
    if not (quantities := find_quantities(asked)) or question.expects_yes:
        return None
    answer, said = text_implies(reply, asked), bare_words(reply)
    if answer is None or not _is_same_matter(question, said):
        return None
    if question.is_negative and not any(quantity.negated for quantity in quantities):
        return None
    rest = asked.lower()
    for start, end in (quantity.phrase for quantity in quantities):
        rest = rest[:start] + " " * (end - start) + rest[end:]
    # One part of "over 60 and retired" can rule it out but not settle it, and one of "over 60 or retired" the reverse.
    return None if re.search(r"\band\b" if answer else r"\bor\b", rest) else answer


def _is_same_matter(question: Question, said: str) -> bool:
    def topics(text: str) -> set[str]:
        return {topic for topic in _TOPICS if re.search(rf"\b(?:{topic})\b", text)}

    people = set(re.findall(rf"\b(?:{_OTHER_PEOPLE})\b", said))
    if people and not question.has(_OTHER_PEOPLE) and question.subject not in ("they", "the"):
        return False
    if re.match(r"i am\b", said) and question.subject != "you" and question.has(_OTHER_PEOPLE):
        return False
    if _ANOTHER_TIME.search(said) and question.auxiliary in ("am", "is", "are", "do", "does"):
        return bool(re.fullmatch(r"(?:it|they|that) (?:was|were) .*", said)) and not NEGATION.search(said)
    asked_topics, said_topics = topics(question.words), topics(said)
    return not (asked_topics and said_topics) or bool(asked_topics & said_topics)
