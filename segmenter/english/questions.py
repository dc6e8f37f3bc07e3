"""Takes a yes-or-no question apart, and states what each answer to it says."""

import functools
import re
from typing import NamedTuple

from segmenter.english.cleaning import plain_copy
from segmenter.english.lexicon import ADVERBS, AUXILIARIES, DETERMINERS, DO, SUBJECTS
from segmenter.english.person import OTHER_PEOPLE, in_first_person
from segmenter.english.verbs import is_participle

_QUESTION = re.compile(rf"(?:(?:and|so|but),? )?({AUXILIARIES}) (.+)", re.IGNORECASE)
_OPENS_SUBJECT = DETERMINERS | {"this", "that", "any", "all"}
_OPENS_PREDICATE = re.compile(
    r"\w{2,}(?:ed|ing|ly)|an?|the|your|their|my|our|in|on|at|for|from|to|with|within|between|beyond|due|by|under|over|above|below|up|less"
    r"|more|worth|no|not|still|ever|already|now|be|been|have|\W?\d.*|\w+er"
)


class _Parts(NamedTuple):
    auxiliary: str
    subject: list[str]
    rest: list[str]

    def stated(self, is_true: bool) -> str:
        is_needless = self.auxiliary == "do" and "not" not in [*self.subject, *self.rest][:3]
        verbs = [self.auxiliary, "not"] if not is_true else [] if is_needless else [self.auxiliary]
        return as_sentence(" ".join([*self.subject, *verbs, *self.rest]))


def as_sentence(words: str) -> str:
    """Return the words with a capital and a full stop."""
    return f"{words[:1].upper()}{words[1:]}."


def question_statement(question: str) -> str:
    """Return what Yes to a question says: "Is the box still sealed?" gives "The box is still sealed."."""
    parts = _parts(question)
    return parts.stated(True) if parts else as_sentence(_plain(question))


def retell(question: str, answer: bool) -> str | None:
    """State an answer as the person would: "Do you rent?" answered No gives "I do not rent."

    Returns None unless the question opens with an auxiliary verb and a simple subject.
    """
    parts = _parts(question)
    if not parts or not parts.rest or parts.subject[0].lower() not in SUBJECTS | {"this", "your", "the"}:
        return None
    return as_sentence(in_first_person(parts.stated(answer)).removesuffix("."))


@functools.lru_cache(maxsize=10_000)
def yes_and_no(question: str) -> tuple[str, str]:
    """Return what the person says of themselves by answering Yes, and No."""
    yes = in_first_person(question_statement(question))
    return yes, retell(question, False) or f"It is not true that {yes}"


def _plain(question: str) -> str:
    return " ".join(plain_copy(question).text.split()).rstrip("?. ")


def _parts(question: str) -> _Parts | None:
    if not (match := _QUESTION.fullmatch(_plain(question))):
        return None
    auxiliary, words = match[1].lower(), match[2].split()
    length = _subject_length(auxiliary, words)
    return _Parts(auxiliary, words[:length], words[length:]) if length else None


def _subject_length(auxiliary: str, words: list[str]) -> int:
    if words[0].lower() in SUBJECTS or (words[0] in ("this", "that") and words[1:2] in (["be"], ["a"], ["an"])):
        return 1
    least = min(2 if words[0] in _OPENS_SUBJECT else 1, len(words) - 1)
    if auxiliary in DO:
        return least
    for i in range(least, len(words)):
        # In "your ticket Standard or Flex" the choice is in the predicate, but not in "your wife or partner".
        if words[i] in ("and", "or") and words[i - 1] not in OTHER_PEOPLE | {"you"}:
            return least
        is_opener = _OPENS_PREDICATE.fullmatch(words[i]) or words[i] in ADVERBS or is_participle(words[i])
        if is_opener and words[i - 1] not in ("of", "and", "or"):
            return i
    return len(words) - 1
