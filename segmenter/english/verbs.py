"""Telling a clause from a phrase by its verb, with no tagger."""

from collections.abc import Sequence

PRONOUNS = frozenset({"you", "they", "it", "we", "he", "she", "there"})
AUXILIARIES = frozenset(
    "is are was were has have had do does did must may might can cannot ca could will wo would shall should 're 've "
    "’re ’ve".split()
)
# Verbs that rule texts use, in forms that are seldom nouns or adjectives.
_FINITE_VERBS = frozenset(
    "agrees agree applies arrives arrived attends attend becomes became begins began belongs belong comes "
    "came consents contains continues depends dies died earns earn exceeds exceed expires expired fails "
    "falls fell gets get gives goes happens happened holds includes lasts leaves lives live meets meet "
    "occurs occurred owes owns pays qualifies qualify receives receive refuses remains remain requires "
    "says sells stays takes took wants weighs".split()
)
# These are verbs only before an object or an amount: "the repair costs less", but not "the repair costs of a car".
_NOUNS_OR_VERBS = frozenset("costs works needs uses makes starts ends covers shows changes started ended cost".split())
_DETERMINERS = frozenset({"the", "a", "an", "your", "their"})
_AFTER_VERB = frozenset("a an the your less more over under at no before after within".split())


def is_finite_verb(words: Sequence[str], i: int) -> bool:
    """Whether word i, in lower case, is a verb that has a subject."""
    if i and (words[i - 1] == "to" or words[i - 1] in _DETERMINERS):
        return False
    after = words[i + 1] if i + 1 < len(words) else ""
    takes_object = after in _AFTER_VERB or after[:1].isdigit() or after in ("£", "$", "€")
    if words[i].endswith(("s", "ed")) and len(words[i]) > 3 and i > 1:
        # Any other verb is known by its place: "this lowers your pay", "the shop offered a refund".
        follows_noun = words[i - 2] in _DETERMINERS and words[i - 1].isalpha()
        if (words[i - 1] == "this" or follows_noun) and after in _DETERMINERS and not _is_rate(words, i + 1):
            return True
    return words[i] in AUXILIARIES or words[i] in _FINITE_VERBS or (words[i] in _NOUNS_OR_VERBS and takes_object)


def _is_rate(words: Sequence[str], article: int) -> bool:
    return not {"hour", "day", "week", "month", "year"}.isdisjoint(words[article + 1 : article + 2])
