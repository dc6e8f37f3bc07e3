"""The closed word classes of English, in lower case. Every pattern that needs one takes it from here."""

import re
from collections.abc import Iterable, Set


class WordList(frozenset[str]):
    """A set of words. In an f-string it is a regular expression for any one of them: `rf"\\b{MODALS} not"`."""

    def __format__(self, _: str) -> str:
        return f"(?:{'|'.join(re.escape(word) for word in sorted(self, key=lambda word: (-len(word), word)))})"

    def __or__(self, other: Set[str]) -> "WordList":  # type: ignore[override]
        return WordList(self.union(other))

    def __sub__(self, other: Iterable[object]) -> "WordList":
        return WordList(self.difference(other))


def word_list(words: str) -> WordList:
    """The list of these words, which spaces separate."""
    return WordList(words.split())


BE = word_list("am is are was were")
DO = word_list("do does did")
HAVE = word_list("have has had")
MODALS = word_list("can cannot could will would shall should must may might")
AUXILIARIES = BE | DO | HAVE | MODALS

SUBJECTS = word_list("i you he she it we they there")
"""The pronouns that can open a clause."""
POSSESSIVES = word_list("my your his her its our their")
ARTICLES = word_list("a an the")
DETERMINERS = ARTICLES | POSSESSIVES
RELATIVES = word_list("who whose which that")
PREPOSITIONS = word_list("of to in on at for from with")

COORDINATORS = word_list("and or but nor")
SUBORDINATORS = word_list("if unless except provided providing whether although")
PAIRED_SUBORDINATORS = frozenset({("as", "long"), ("so", "long"), ("even", "if"), ("only", "if")})
IF = (
    rf"(?:if|(?:as|so) long as|on condition(?: that)?"
    rf"|provid(?:ed|ing)(?: that|(?= {SUBJECTS | DETERMINERS | {'at'}}\b)))"
)
"""A regular expression for "if", and for the phrases that can only mean it: not "provided by the council"."""

NEGATIONS = word_list("not no never none nothing nobody neither nor cannot")
EXCLUSIONS = word_list("without unable unless except excluding")
"""Words that deny what follows them, but not the clause that they stand in."""
NEGATIVE_PREFIXES = ("un", "non", "in", "il", "dis")

ADVERBS = word_list("already also still usually normally currently only just both either ever now always since")
"""Those that stand between a subject and its verb."""
MORE = word_list("more greater higher larger bigger longer older later heavier further")
LESS = word_list("less fewer lower smaller shorter younger earlier lighter sooner")
ABOVE = MORE | word_list("over above after")
BELOW = LESS | word_list("under below before")

MONTHS = tuple("january february march april may june july august september october november december".split())

FUNCTION_WORDS = (
    (AUXILIARIES - {"cannot"})
    | SUBJECTS
    | DETERMINERS
    | RELATIVES
    | PREPOSITIONS
    | COORDINATORS
    | word_list(
        "this these those some any me us yours yourself him them themselves be been being having not no by as into "
        "about if unless than then so also what whom when where how 's"
    )
)
"""Words that a question adds or changes whatever it asks about."""

IRREGULAR_PAST = {
    "became": "become", "began": "begin", "bought": "buy", "broke": "break", "brought": "bring", "built": "build",
    "came": "come", "chose": "choose", "drove": "drive", "fell": "fall", "found": "find", "gave": "give", "got": "get",
    "held": "hold", "kept": "keep", "knew": "know", "left": "leave", "lost": "lose", "made": "make", "met": "meet",
    "paid": "pay", "ran": "run", "said": "say", "saw": "see", "sent": "send", "sold": "sell", "spent": "spend",
    "thought": "think", "told": "tell", "took": "take", "went": "go", "won": "win", "wrote": "write",
}  # fmt: skip
IRREGULAR_PARTICIPLES = {
    "begun": "begin", "given": "give", "gone": "go", "gotten": "get", "known": "know", "seen": "see", "shown": "show",
    "taken": "take", "written": "write",
}  # fmt: skip
IRREGULAR_PLURALS = {"children": "child", "men": "man", "people": "person", "women": "woman"}
