"""Finds a clause's verb and tells its form, with no tagger. Words are given in lower case."""

import itertools
import re
from collections.abc import Sequence

from segmenter.english.contractions import full_form
from segmenter.english.lexicon import (
    ADVERBS,
    AUXILIARIES,
    BE,
    DETERMINERS,
    IRREGULAR_PARTICIPLES,
    IRREGULAR_PAST,
    PREPOSITIONS,
    RELATIVES,
    SUBJECTS,
    word_list,
)

BASE_FORMS = word_list(
    "agree appeal apply arrange arrive ask attend be become belong book bring buy care carry change choose claim come "
    "complete contact contain cost cover depend do drive earn employ enter exceed expect fail fall get give go have "
    "help hold import include intend join keep know last leave live look lose maintain make meet move need offer "
    "operate owe own pass pay plan produce prove provide qualify receive register remain rent report return run sell "
    "send serve share show sign spend start stay stop store study submit suffer supply take tell think trade "
    "transport travel understand use visit want weigh work"
)
"""The verbs that rule texts use."""
# Forms of them, and of a few more, that are seldom nouns or adjectives.
_FINITE_VERBS = frozenset(
    "agrees agree applies arrives arrived attends attend becomes became begins began belongs belong comes "
    "came consents contains continues depends dies died earns earn exceeds exceed expires expired fails "
    "falls fell gets get gives goes happens happened holds includes lasts leaves lives live meets meet "
    "occurs occurred owes owns pays qualifies qualify receives receive refuses remains remain requires "
    "says sells stays takes took wants weighs".split()
)
# These are verbs only before an object or an amount: "the repair costs less", but not "the repair costs of a car".
_NOUNS_OR_VERBS = frozenset("costs works needs uses makes starts ends covers shows changes started ended cost".split())
_BEFORE_NOUN = DETERMINERS | PREPOSITIONS | word_list("this that each any no")
_OTHER_PARTICIPLES = word_list("been had done become come run let put")
_AFTER_VERB = frozenset("a an the your less more over under at no before after within".split())


def is_finite_verb(words: Sequence[str], i: int) -> bool:
    """Whether word i, in lower case, is a verb that has a subject."""
    if i and (words[i - 1] == "to" or words[i - 1] in DETERMINERS):
        return False
    after = words[i + 1] if i + 1 < len(words) else ""
    takes_object = after in _AFTER_VERB or after[:1].isdigit() or after in ("£", "$", "€")
    if words[i].endswith(("s", "ed")) and len(words[i]) > 3 and i > 1:
        # Any other verb is known by its place: "this lowers your pay", "the shop offered a refund".
        follows_noun = words[i - 2] in DETERMINERS and words[i - 1].isalpha()
        if (words[i - 1] == "this" or follows_noun) and after in DETERMINERS and not _is_rate(words, i + 1):
            return True
    is_auxiliary = full_form(words[i]) in AUXILIARIES
    return is_auxiliary or words[i] in _FINITE_VERBS or (words[i] in _NOUNS_OR_VERBS and takes_object)


def _is_rate(words: Sequence[str], article: int) -> bool:
    return not {"hour", "day", "week", "month", "year"}.isdisjoint(words[article + 1 : article + 2])


def base_form(verb: str) -> str:
    """Return "live" for "lives", and "apply" for "applies"."""
    return re.sub(r"ies$", "y", verb) if verb.endswith("ies") else re.sub(r"(?:(?<=ss|sh|ch|go|do)e)?s$", "", verb)


def is_past(word: str) -> bool:
    """Return whether a word in lower case has the form of a verb's past."""
    return word in IRREGULAR_PAST or bool(re.fullmatch(r"(?!shed|hundred)[a-z]+[^e]ed|agreed", word))


def shares_subject(clause: list[str], following: Sequence[str]) -> bool:
    """Return whether the words after a clause and its "and" or "or" open a second predicate of its subject.

    Such a verb has the form of the first: "he lives here and works in town", "you are ill and getting care".
    """
    place = 0 if opens_with_verb(clause) else verb_index(clause)
    # The first must have its object: not "he buys or sells waste", nor "you live in or move to Wales".
    if place is None or place == len(clause) - 1 or clause[-1] in PREPOSITIONS or len(following) < 3:
        return False
    verb, word = clause[place], following[0]
    if word in BASE_FORMS:
        # Not "money to live and pay the fees", nor "food and travel costs".
        is_plural = verb in BASE_FORMS or verb == "are"
        has_infinitive = "to" in clause[-4:] or any(
            a == "to" and b in BASE_FORMS for a, b in itertools.pairwise(clause)
        )
        return is_plural and not has_infinitive and following[1] in DETERMINERS | PREPOSITIONS - {"of"}
    if word.endswith("ing"):
        return verb in BE and not BASE_FORMS.isdisjoint({word[:-3], f"{word[:-3]}e"}) and not clause[-1].endswith("ing")
    if is_past(verb) or verb in ("was", "were", "had"):
        return word in IRREGULAR_PAST or (is_past(word) and not BASE_FORMS.isdisjoint({word[:-1], word[:-2]}))
    return verb not in BASE_FORMS and {base_form(verb), base_form(word)} <= BASE_FORMS


def opens_with_verb(words: list[str]) -> bool:
    """Return whether words in lower case are a predicate, such as "already own a car", and lack their subject."""
    first = next((word for word in words if word not in ADVERBS and word not in ("not", "never")), "")
    return first in AUXILIARIES or first in BASE_FORMS or base_form(first) in BASE_FORMS or is_past(first)


def verb_index(words: list[str]) -> int | None:
    """Return where the verb is, if words in lower case are a clause with a subject."""
    if words and words[0] in SUBJECTS and words[1:2] not in (["or"], ["and"]):
        return next((i for i in range(1, len(words)) if words[i] not in ADVERBS and words[i] != "never"), None)
    in_relative_clause = False
    for i in range(1, min(len(words), 14)):
        word, following = words[i], words[i + 1] if i + 1 < len(words) else ""
        if word in RELATIVES or (word in SUBJECTS and words[i - 1] not in ("of", "for", "with", "to", "or", "and")):
            in_relative_clause = True
        elif is_finite_verb(words, i) or is_verb_by_place(words, i):
            if not in_relative_clause and not (following in AUXILIARIES and word not in AUXILIARIES):
                return i
            in_relative_clause = False
    return None


def has_verb(words: list[str]) -> bool:
    """Return whether the words are a clause or a predicate, and not just a phrase."""
    return verb_index(words) is not None or opens_with_verb(words)


def is_verb_by_place(words: Sequence[str], i: int) -> bool:
    """Whether word i follows a subject as its verb does: "the sales stay low", "the leak resulted from wear"."""
    word, before, following = words[i], words[i - 1], words[i + 1] if i + 1 < len(words) else ""
    if before in _BEFORE_NOUN or following in ("", "by", "of", "as", "and", "or", "who", "which"):
        return False
    if i == 4 and words[0] == "you" and words[2] == "your":  # "You and your partner live…".
        return word in BASE_FORMS or is_past(word)
    if word in BASE_FORMS:
        return before.endswith("s") or before in ("people", "together")
    if words[0] not in _BEFORE_NOUN or i > 4:
        return False
    is_third_person = word.endswith("s") and not word.endswith(("ss", "'s", "’s"))
    is_after_subject = i == 2 and following not in ("for", "from", "in", "on", "to", "with")
    return is_past(word) or (is_third_person and (base_form(word) in BASE_FORMS or is_after_subject))


def is_participle(word: str) -> bool:
    """Return whether a word can follow "have" as its verb."""
    return word in IRREGULAR_PARTICIPLES or word in _OTHER_PARTICIPLES or is_past(word)
