"""Finds a clause's verb, with no tagger."""

import re

from segmenter.english.verbs import is_finite_verb

AUXILIARIES = frozenset("am is are was were have has had do does did can cannot could will would may might".split())
SUBJECTS = frozenset("you they it we he she there i".split())
BASE_FORMS = frozenset(
    "agree appeal apply arrange arrive ask attend be become belong book bring buy care carry change choose claim come "
    "complete contact contain cost cover depend do drive earn employ enter exceed expect fail fall get give go have "
    "hold import include intend join keep know last leave live look lose maintain make meet move need offer operate "
    "owe own pass pay plan produce prove provide qualify receive register remain rent report return run sell send "
    "serve share show sign spend start stay stop store study submit suffer supply take tell think trade transport "
    "travel understand use visit want weigh work".split()
)
IRREGULAR_PAST = {
    "became": "become", "began": "begin", "bought": "buy", "broke": "break", "brought": "bring", "came": "come",
    "chose": "choose", "drove": "drive", "fell": "fall", "found": "find", "gave": "give", "got": "get", "held": "hold",
    "kept": "keep", "knew": "know", "left": "leave", "lost": "lose", "made": "make", "met": "meet", "paid": "pay",
    "ran": "run", "said": "say", "saw": "see", "sent": "send", "sold": "sell", "spent": "spend", "thought": "think",
    "told": "tell", "took": "take", "went": "go", "won": "win", "wrote": "write",
}  # fmt: skip
ADVERBS = frozenset("already also still usually normally currently only just both either ever now always since".split())
_DETERMINERS = frozenset("the a an your their its his her our this that each any no of to for in on".split())
_RELATIVES = frozenset({"who", "that", "which", "whose"})
_CONTRACTIONS = [
    (r"\bcan['’]t\b|\bcannot\b", "can not"),
    (r"\bwon['’]t\b", "will not"),
    (r"n['’]t\b", " not"),
    (r"['’]re\b", " are"),
    (r"['’]ve\b", " have"),
    (r"['’]ll\b", " will"),
    (r"\b(it|he|she|there|that)['’]s(?= been\b| got\b)", r"\1 has"),
    (r"\b(it|he|she|there|that)['’]s\b", r"\1 is"),
    (r"['’]s(?= been\b)", " has"),
]


def spelled_out(text: str) -> str:
    """Return the text on one line, without contractions: "you don't" gives "you do not"."""
    for pattern, spelling in _CONTRACTIONS:
        text = re.sub(pattern, spelling, text, flags=re.IGNORECASE)
    return " ".join(text.split())


def base_form(verb: str) -> str:
    """Return "live" for "lives", and "apply" for "applies"."""
    return re.sub(r"ies$", "y", verb) if verb.endswith("ies") else re.sub(r"(?:(?<=ss|sh|ch|go|do)e)?s$", "", verb)


def is_past(word: str) -> bool:
    """Return whether a word in lower case has the form of a verb's past."""
    return word in IRREGULAR_PAST or bool(re.fullmatch(r"(?!shed|hundred)[a-z]+[^e]ed|agreed", word))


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
        if word in _RELATIVES or (word in SUBJECTS and words[i - 1] not in ("of", "for", "with", "to", "or", "and")):
            in_relative_clause = True
        elif word == "must" or is_finite_verb(words, i) or _is_verb_by_place(words, i):
            if not in_relative_clause and not (following in AUXILIARIES and word not in AUXILIARIES):
                return i
            in_relative_clause = False
    return None


def _is_verb_by_place(words: list[str], i: int) -> bool:
    """As in "the sales stay low", "the dispute concerns libel" and "the leak resulted from wear"."""
    word, before, following = words[i], words[i - 1], words[i + 1] if i + 1 < len(words) else ""
    if before in _DETERMINERS or following in ("", "by", "of", "as", "and", "or", "who", "which"):
        return False
    if word in BASE_FORMS:
        return before.endswith("s") or before in ("people", "together")
    if words[0] not in _DETERMINERS or i > 4:
        return False
    is_third_person = word.endswith("s") and not word.endswith(("ss", "'s", "’s"))
    is_after_subject = i == 2 and following not in ("for", "from", "in", "on", "to", "with")
    return is_past(word) or (is_third_person and (base_form(word) in BASE_FORMS or is_after_subject))


def lower_words(text: str) -> list[str]:
    """Return the text's words, spelled out, in lower case and without the marks around them."""
    return [word.strip(".,;:()‘’“”\"'").lower() for word in spelled_out(text).split() if word != ":"]
