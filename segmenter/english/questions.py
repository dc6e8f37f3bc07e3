"""Takes a yes-or-no question apart, and states what each answer to it says."""

import functools
import re
from typing import NamedTuple

from segmenter.english.cleaning import plain_copy
from segmenter.english.lexicon import ADVERBS, AUXILIARIES, DETERMINERS, DO, PREPOSITIONS, RELATIVES, SUBJECTS
from segmenter.english.person import OTHER_PEOPLE, in_first_person
from segmenter.english.verbs import BASE_FORMS, is_participle

_QUESTION = re.compile(rf"(?:(?:and|so|but),? )?({AUXILIARIES}) (.+)", re.IGNORECASE)
_OPENS_WITH_TIME = re.compile(rf"(?i)^((?:when|while|before|after|since|if|at|in|on|during) [^,]+), ({AUXILIARIES} .+)")
_TWO_PEOPLE = re.compile(
    rf"(?:you|your (?:\w+ )?{OTHER_PEOPLE}) (?:and|or) (?:your )?(?:\w+ )??{OTHER_PEOPLE}\b(?!['’])"
)
_BEFORE_BASE_FORM = DO | {"will", "would", "can", "could", "should", "must", "may"}
_LONGEST_SUBJECT = 7
_OPENS_SUBJECT = DETERMINERS | {"this", "that", "any", "all"}
_OPENS_PREDICATE = re.compile(
    r"\w{2,}(?:ed|ing|ly)|an?|the|your|their|my|our|in|on|at|for|from|to|with|within|between|beyond|due|by|under|over|above|below|up|less"
    r"|more|worth|no|not|still|ever|already|now|be|been|have|\W?\d.*"
)
_ADJECTIVES_IN_LY = {"hourly", "daily", "weekly", "monthly", "quarterly", "yearly", "family", "elderly"}


class _Parts(NamedTuple):
    auxiliary: str
    subject: list[str]
    rest: list[str]

    def stated(self, is_true: bool) -> str:
        is_needless = self.auxiliary == "do" and "not" not in [*self.subject, *self.rest][:3]
        if not is_true and _TWO_PEOPLE.fullmatch(" ".join(self.subject)) and "or" in self.subject:
            neither = ["neither", *("nor" if word == "or" else word for word in self.subject)]
            return self._replace(subject=neither).stated(True)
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
    plain = _OPENS_WITH_TIME.sub(lambda found: f"{found[2]} {found[1][0].lower()}{found[1][1:]}", _plain(question))
    if not (match := _QUESTION.fullmatch(plain)):
        return None
    auxiliary, words = match[1].lower(), match[2].split()
    length = _subject_length(auxiliary, words)
    return _Parts(auxiliary, words[:length], words[length:]) if length else None


def _subject_length(auxiliary: str, words: list[str]) -> int:
    if (people := _TWO_PEOPLE.match(" ".join(words))) and len(people[0].split()) < len(words):
        return len(people[0].split())
    if words[0].lower() in SUBJECTS or (words[0] in ("this", "that") and words[1:2] in (["be"], ["a"], ["an"])):
        return 1
    least = min(2 if words[0] in _OPENS_SUBJECT else 1, len(words) - 1)
    if auxiliary in _BEFORE_BASE_FORM and (verb := _base_form_index(words, least)):
        return verb
    if auxiliary in DO:
        return least
    for i in range(least, len(words)):
        # In "your ticket Standard or Flex" the choice is in the predicate, but not in "your wife or partner".
        if words[i] in ("and", "or") and words[i - 1] not in OTHER_PEOPLE | {"you"}:
            return least
        is_comparative = words[i].endswith("er") and words[i + 1 : i + 2] == ["than"]
        if (opens_predicate(words[i]) or is_comparative) and words[i - 1] not in ("of", "and", "or"):
            return i
    return len(words) - 1


def _base_form_index(words: list[str], least: int) -> int | None:
    """Where the verb is in "your childcare provider take vouchers", unless an object or a clause comes first."""
    for i in range(least, min(len(words), _LONGEST_SUBJECT)):
        if words[i - 1] in _OPENS_SUBJECT | {"of", "and", "or"}:
            continue
        if words[i] in BASE_FORMS | ADVERBS | {"not", "either"}:
            return i
        if words[i] in _OPENS_SUBJECT | SUBJECTS | RELATIVES | PREPOSITIONS - {"of"}:
            return None
    return None


def opens_predicate(word: str) -> bool:
    """Return whether a word that follows some of a question's subject is likely to be the first after it."""
    is_opener = _OPENS_PREDICATE.fullmatch(word) or word in ADVERBS or is_participle(word)
    return bool(is_opener) and word not in _ADJECTIVES_IN_LY
