"""Turns a condition into a yes-or-no question, by patterns of word order."""

import re

from segmenter.english.contractions import spelled_out
from segmenter.english.lexicon import ADVERBS, AUXILIARIES, IRREGULAR_PAST, IRREGULAR_PLURALS, SUBJECTS
from segmenter.english.verbs import base_form, is_participle, is_past, opens_with_verb, verb_index
from segmenter.english.words import lower_words, uncapitalised

_ANNOUNCEMENT = re.compile(
    r",? ?\b(?:(?:at least )?(?:one|1|any|all|both|either|each|none)(?: or more)?(?: of)? )?(?:the following|these)\b.*"
    r"|\b(?:and|or|but|either|both|all|also|not|never)\b(?=(?: \w+)?:?$)|:",
    re.IGNORECASE,
)
_MODAL = re.compile(r"\b(?:will )?(?:must|should|needs? to|ha(?:ve|s) to)(?: also)? ", re.IGNORECASE)
_ADJECTIVAL = re.compile(
    r"(?:not )?(?:\w+(?:ing|ed)|aged?|over|under|at|in|on|between|born|(?:un)?able|\d+ (?:or|and|to|years))\b", re.I
)
_PLURAL_SUBJECTS = frozenset({"you", "they", "we", "i", "people", "children"})
_ON_PEOPLE = re.compile(r"\b(?:eligible|qualify|apply|open to)\b", re.IGNORECASE)
_PERSONAL = re.compile(r"\b(?:you|your|people|anyone|applicants?|who|eligible|qualify)\b", re.IGNORECASE)
_CHILDREN = re.compile(r"(?i)(?:child(?:ren)?|kids|babies|infants|pupils) (?=aged?\b|under|over|between|up to|from|\d)")
PEOPLE = re.compile(r"\w+(?:ents|ants|ers|ors|ees|ans|ists|lords|ens|ults)|people|women|men|staff", re.IGNORECASE)
TIME_FIRST = re.compile(
    r"(?i)[, ]*((?:for|on|at|in|by|during|throughout|within|before|after) [^,]*"
    r"\b(?:date|time|period|term|(?:day|week|month|year)s?)\b[^,]*), (?=(?:you|your|they|the)\b)"
)
"""A phrase of time before a clause: "on the day that you apply, you…"."""
GROUP = "one of the"
"""The lead of words that name a group, such as "landlords" or "second homes"."""


def condition_question(words: str, lead: str) -> tuple[str, bool]:
    """Return a question that settles a condition, and whether Yes makes the condition false.

    `lead` is what the condition's `words` complete. "not own a car" after "You must" gives "Do you own a car?", True.
    """
    if re.fullmatch(rf"(?i){AUXILIARIES} .*\?", words):
        return words, False
    if time := TIME_FIRST.match(words) or TIME_FIRST.match(lead):
        question, is_negated = condition_question(words.removeprefix(time[0]), lead.removeprefix(time[0]))
        return f"{question[:-1]} {uncapitalised(time[1])}?", is_negated
    if children := _CHILDREN.match(words):
        words, lead = words[children.end() :], "your child is"
    elif lead == GROUP:
        words, lead = _as_member(words)
    tokens = _statement(spelled_out(words), spelled_out(lead)) if lower_words(words) else []
    tokens = (
        [*tokens[:1], "are", *tokens[2:]]
        if lower_words(" ".join(tokens[:2])) in (["you", "be"], ["they", "be"])
        else tokens
    )
    verb = verb_index(lower_words(" ".join(tokens))) if tokens else None
    if not tokens or verb is None:
        return f"Does this apply: {words}?", False
    adverbs = [token for token in tokens[:verb] if token.lower() in ADVERBS | {"never"}]
    subject = [token for token in tokens[:verb] if token not in adverbs] or ["you"]
    rest = [*adverbs, *tokens[verb + 1 :]]
    is_negated = False
    for denial, replacement in (("not", []), ("never", ["ever"]), ("no", ["any"])):
        place = next((i for i, token in enumerate(rest[:2]) if token.lower() == denial), None)
        if (
            place is not None
            and "than" not in rest[place : place + 3]
            and not {"longer", "one"} & set(rest[place : place + 2])
        ):
            rest[place : place + 1], is_negated = replacement, True
            break
    return _inverted(subject, tokens[verb].lower(), rest, len(adverbs)), is_negated


def _as_member(group: str) -> tuple[str, str]:
    """ "Landlords in Kent" gives "a landlord in Kent", after "you are"."""
    if _ADJECTIVAL.match(group) or group.lower().startswith("with "):
        return (group[5:], "you have") if group.lower().startswith("with ") else (group, "you are")
    noun, rest = re.split(
        r"(?= (?:aged?|over|under|in|on|of|with|from|at|and|or|\w+(?:ed|ing))\b|,|$)", group, maxsplit=1
    )
    *before, last = uncapitalised(noun).split() or [""]
    lead = "you are" if PEOPLE.fullmatch(last) else "it is"
    single = IRREGULAR_PLURALS.get(last) or re.sub(r"(?<![su])s$", "", re.sub("ies$", "y", re.sub("sses$", "ss", last)))
    if single in (last, "") or rest.startswith((" and", " or", ",")):
        return group, "you are one of the" if lead == "you are" else lead
    named = " ".join([*before, single])
    return f"a{'n' * (named[0].lower() in 'aeiou')} {named}{rest}", lead


def _statement(words: str, lead: str) -> list[str]:
    """The condition as a clause with a subject, and without "must"; or nothing, if none can be made."""
    own, lower = words.split(), lower_words(words)
    stem = _ANNOUNCEMENT.sub("", re.split(r"(?i)\b(?:if|when|where|unless|that)\b,?", lead)[-1]).split()
    if stem[-1:] in (["is"], ["are"]) and opens_with_verb(lower) and not is_past(lower[0]):
        stem.pop()  # In "you are over 60 and live here", only the subject is shared.
    if stem[-1:] == lower[:1] or (stem[-1:] in (["meet"], ["satisfy"]) and opens_with_verb(lower)):
        stem.pop()  # "You must have" and "have been…", or "You must meet" and "be 18".
    if lower[0] == "be" and not _MODAL.search(f"{lead} "):
        stem = ["you", "must"]
    stem_words = lower_words(" ".join(stem))
    has_verb = verb_index(stem_words) is not None
    if lower[0] in SUBJECTS or (verb_index(lower) is not None and not opens_with_verb(lower)):
        tokens = own
    elif (
        stem
        and len(stem) <= 9
        and not _is_outcome(stem_words)
        and (has_verb or opens_with_verb(lower) or stem_words == ["your"])
    ):
        tokens = [*stem, uncapitalised(own[0]), *own[1:]]
    elif opens_with_verb(lower) and not is_past(lower[0]):
        tokens = ["it" if base_form(lower[0]) != lower[0] else "you", lower[0], *own[1:]]
    elif (_ADJECTIVAL.match(words) and _PERSONAL.search(lead)) or (lower[0] in ("a", "an") and _ON_PEOPLE.search(lead)):
        tokens = ["you", "are", uncapitalised(own[0]), *own[1:]]
    else:
        tokens = ["it", "is", uncapitalised(own[0]), *own[1:]]
    subject, _, predicate = _MODAL.sub("must ", " ".join(tokens), count=1).partition(" must ")
    return [*subject.split(), *_finite(predicate.split(), _is_plural(subject.split()))] if predicate else tokens


def _is_outcome(words: list[str]) -> bool:
    return bool({"can", "may", "could", "will", "eligible", "qualify", "cover", "free", "exempt"} & set(words))


def _finite(predicate: list[str], is_plural: bool) -> list[str]:
    """The predicate "not be a student" gives "is not a student"."""
    denial = ["not"] if predicate[0].lower() == "not" else []
    adverbs = [word for word in predicate[len(denial) :][:1] if word.lower() in ADVERBS]
    verb, *rest = predicate[len(denial) + len(adverbs) :] or [""]
    if verb.lower() == "be":
        return ["are" if is_plural else "is", *denial, *adverbs, *rest]
    if verb.lower() == "have" and rest and _opens_with_participle(rest):
        return ["have" if is_plural else "has", *denial, *adverbs, *rest]
    if verb.lower() in ("can", "cannot"):
        return ["do" if is_plural else "does", *rest]
    if verb.lower() == "do" and rest[:1] == ["not"]:
        return predicate
    return ["do" if is_plural else "does", *denial, *adverbs, verb.lower(), *rest]


def _inverted(subject: list[str], verb: str, rest: list[str], adverb_count: int) -> str:
    is_plural = _is_plural(subject)
    is_possession = verb in ("have", "has", "had") and not _opens_with_participle(rest)
    if verb in AUXILIARIES and not is_possession:
        auxiliary, main = verb, []
    elif verb == "had" or verb in IRREGULAR_PAST:
        auxiliary, main = "did", [IRREGULAR_PAST.get(verb, "have")]
    elif is_past(verb):
        auxiliary, main = "have" if is_plural else "has", [verb]
    else:
        is_third_person = verb.endswith("s") and not verb.endswith("ss")
        auxiliary = "does" if is_third_person and subject[0].lower() != "you" else "do"
        main = ["have" if verb == "has" else base_form(verb) if is_third_person else verb]
    if subject[0].lower() == "you" and len(subject) == 1:
        auxiliary = {"is": "are", "was": "were", "has": "have"}.get(auxiliary, auxiliary)
    words = [auxiliary.title(), uncapitalised(subject[0], True), *subject[1:], *rest[:adverb_count], *main]
    return " ".join([*words, *rest[adverb_count:]]).rstrip(" .,;:?") + "?"


def _opens_with_participle(words: list[str]) -> bool:
    first = next((word.lower() for word in words if word.lower() not in ADVERBS | {"not", "never"}), "")
    return is_participle(first)


def _is_plural(subject: list[str]) -> bool:
    first, last = subject[0].lower(), subject[-1].lower()
    return first in _PLURAL_SUBJECTS or last in _PLURAL_SUBJECTS - {"you"} or bool(re.search(r"[^su’']s$", last))
