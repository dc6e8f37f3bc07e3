"""From a sentence's EDUs to its conditions.

EDUs are both too fine and too coarse. They cut "money | to pay for a course | run by a college", which is one
condition, and leave "cropland, rangeland or forest" whole, which is three.
"""

import itertools
from collections.abc import Iterator, Sequence

from segmenter.english.contractions import full_form
from segmenter.english.lexicon import (
    COORDINATORS,
    PAIRED_SUBORDINATORS,
    PREPOSITIONS,
    RELATIVES,
    SUBJECTS,
    SUBORDINATORS,
)
from segmenter.english.verbs import is_finite_verb, is_verb_by_place, shares_subject

_PAUSES = frozenset(",;:-–—")
_JOINTS = COORDINATORS | {"("}
_BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}
_PAPER_CUES = frozenset({"if", "and", "or", "to", "unless", "but", "as", "except"})
_LONGEST_LIST_ITEM = 7
_LONGEST_SUBJECT = 6
_ELABORATIONS = frozenset({"known", "which", "who", "whose", "like", "such", "eg", "ie", "e", "i", "for"})
_BE_OR_HAVE = frozenset({"be", "is", "are", "has", "have"})
_CLAUSE_BREAKS = SUBORDINATORS | COORDINATORS | RELATIVES | _PAUSES | {"when", "where", "because", "while", "how"}
_FUNCTION_WORDS = frozenset(
    {"a", "an", "the", "you", "your", "they", "their", "it", "to", "be", "for", "if", "however", "either"}
)


def paper_conditions(words: Sequence[str], edu_starts: Sequence[int]) -> list[int]:
    """The indices of the words that begin a condition, by DISCERN's rule.

    An EDU's start is kept after a stop, colon or comma, or if its first word is one of eight, such as "if".
    """
    return [i for i in edu_starts if i == 0 or words[i - 1] in ".:," or words[i] in _PAPER_CUES]


def split_conditions(words: Sequence[str], edu_starts: Sequence[int]) -> list[int]:
    """The indices of the words that begin a condition, given those that begin an EDU.

    An EDU's start is kept where a connective or a pause marks it, and short lists come apart: "You qualify | if you own
    a car, | a boat | or a house". Nothing inside brackets is cut.
    """
    lower = list(map(str.lower, words))
    if len(edu_starts) < 2 and _JOINTS.isdisjoint(lower):
        return [0]
    depth = _bracket_depth(lower)
    starts = {0}
    for previous, i in itertools.pairwise([i for i in edu_starts if not depth[i]]):
        if _opens_condition(lower, i, previous):
            starts.add(i)
    joints = [i for i, word in enumerate(lower) if word in _JOINTS and not depth[i]]
    for i in joints:
        if 0 < i < len(lower) - 1 and i not in starts and _joint_opens_condition(lower, depth, i):
            starts.add(i)
    for items in _lists(lower, depth, joints) if "," in lower else ():
        if _shares_last_words(lower, items, min((i for i in starts if i > items[-1]), default=len(lower))):
            starts -= set(items)
        else:
            starts |= set(items)
    return _without_fragments(lower, sorted(starts)) if len(starts) > 1 else [0]


def _bracket_depth(words: Sequence[str]) -> list[int]:
    """How many brackets are open before each word."""
    if "(" not in words and "[" not in words:
        return [0] * (len(words) + 1)
    depths = [depth := 0]
    for word in words:
        if word in _BRACKETS:
            depth = max(0, depth + _BRACKETS[word])
        depths.append(depth)
    return depths


def _opens_condition(words: Sequence[str], i: int, previous: int) -> bool:
    """Whether the EDU at word i states something of its own, rather than going on with the EDU at `previous`."""
    before, word, after = [*words[i - 1 : i + 2], ""][:3]
    if word in SUBORDINATORS or word in ("when", "but") or (word, after) in PAIRED_SUBORDINATORS:
        return True
    if word in ("who", "that") and after in _BE_OR_HAVE:
        return True
    if word in COORDINATORS:
        # Not "money to live and pay fees", nor "eligible in 1999 and in the month you apply".
        return before in _PAUSES or (words[previous] != "to" and after not in PREPOSITIONS)
    if before == ":":
        return words[i - 2] in SUBORDINATORS
    return before in _PAUSES and word not in _ELABORATIONS and not word.endswith("ing")


def _joint_opens_condition(words: Sequence[str], depth: Sequence[int], i: int) -> bool:
    """Whether the bracket or coordinator at word i begins a condition, though it begins no EDU."""
    if words[i] == "(":
        return i < len(words) - 3 and _brackets_condition(words, depth, i)
    return _joins_predicates(words, i) or (2 <= i < len(words) - 2 and _joins_clauses(words, i))


def _brackets_condition(words: Sequence[str], depth: Sequence[int], i: int) -> bool:
    """Whether a clause ends with a condition in brackets: "(unless you rent)" or "(in Wales only)", not "(if any)"."""
    end = next((j for j in range(i + 1, len(depth)) if not depth[j]), i)
    inside = words[i + 1 : end - 1] if end > i else []
    ends_clause = end == len(words) or words[end] in _CLAUSE_BREAKS | {"."}
    return len(inside) > 2 and ends_clause and (inside[0] in SUBORDINATORS or inside[-1] == "only")


def _joins_predicates(words: Sequence[str], i: int) -> bool:
    """As in "be a citizen or have a visa" and "if you were ill and earned less", which the segmenter may miss."""
    if words[i] not in ("and", "or"):
        return False
    if words[i + 1] in _BE_OR_HAVE or words[i + 1] == "either":
        return True
    start = _clause_start(words, i)
    is_condition = start < 0 or words[start] in SUBORDINATORS
    return is_condition and shares_subject(list(map(full_form, words[start + 1 : i])), words[i + 1 : i + 4])


def _joins_clauses(words: Sequence[str], i: int) -> bool:
    """As in "you have the receipt and the item is unused": each side has a subject and a verb of its own."""
    for verb in range(i + 2, min(len(words), i + 2 + _LONGEST_SUBJECT)):
        last = words[verb - 1]
        is_new_subject = last in SUBJECTS and verb > i + 2 and words[verb - 2] != "of"
        if last in COORDINATORS or last == "(" or is_new_subject or _breaks_clause(words, verb - 1):
            return False
        if is_finite_verb(words, verb) or is_verb_by_place(words[i + 1 : verb + 2], verb - i - 1):
            return words[i + 1] in ("this", "there") or _has_verb(words, i)
    return False


def _breaks_clause(words: Sequence[str], i: int) -> bool:
    if words[i] == "-":  # Words are given without their spacing, so a dash is known by the subject after it.
        return words[i + 1] in SUBJECTS | {"the", "your", "their", "this"}
    return (words[i] in _CLAUSE_BREAKS and words[i] not in COORDINATORS) or words[i - 1 : i + 1] == ["long", "as"]


def _clause_start(words: Sequence[str], end: int) -> int:
    """The word that opens the clause which reaches word `end`, or -1."""
    return next((i for i in range(end - 1, max(-1, end - 40), -1) if _breaks_clause(words, i)), -1)


def _has_verb(words: Sequence[str], end: int) -> bool:
    """Whether the clause that reaches word `end` has had its verb. In "people who have a car", it is yet to come."""
    end -= words[end - 1] == ","
    start = _clause_start(words, end)
    if start >= 0 and words[start] in RELATIVES and words[start - 1] not in ("provided", "providing", "condition"):
        return False
    first = max(start + 1, end - 40)
    has_subject = end - first > 1 and words[first] in SUBJECTS and words[first + 1] not in COORDINATORS
    return has_subject or any(is_finite_verb(words, i) for i in range(first, end))


def _lists(words: Sequence[str], depth: Sequence[int], joints: Sequence[int]) -> Iterator[list[int]]:
    """For each "A, B or C" with short items, the words that begin B and "or C"."""
    for closer in joints:
        if words[closer] not in ("and", "or") or closer == len(words) - 1:
            continue
        items = [closer]
        for i in range(closer - 2, 0, -1):
            if (
                items[-1] - i > _LONGEST_LIST_ITEM + 1
                or words[i] in SUBORDINATORS
                or words[i] in ("and", "or", ":", ";")
            ):
                break
            if words[i] == "," and not depth[i] and not _is_in_date(words, i):
                if words[i + 1] in SUBJECTS:
                    break
                items.append(i + 1)
        lead_in = range(max(0, items[-1] - _LONGEST_LIST_ITEM), closer)
        if len(items) > 1 and not any(_opens_examples(words, i) for i in lead_in):
            yield items[::-1]


def _shares_last_words(words: Sequence[str], items: Sequence[int], end: int) -> bool:
    """In "city, town or county zoning laws", the items before the last are not phrases of their own."""
    end = next((i for i in range(items[-1], end) if words[i] in _PAUSES - {"-"} or words[i] in ".("), end)
    return len(items) == 2 and items[1] - items[0] - (words[items[1] - 1] == ",") == 1 and end - items[1] > 3


def _opens_examples(words: Sequence[str], i: int) -> bool:
    return words[i] in ("like", "eg") or tuple(words[i : i + 2]) in (("such", "as"), ("for", "example"), ("e", "."))


def _is_in_date(words: Sequence[str], comma: int) -> bool:
    return words[comma - 1].isdigit() and words[comma + 1].isdigit()


def _without_fragments(words: Sequence[str], starts: Sequence[int]) -> list[int]:
    """A piece that is only connectives, such as a closing "or", joins its neighbour."""
    kept = [0]
    for start in starts[1:]:
        if _has_content(words[kept[-1] : start]) and _has_content(words[start:]):
            kept.append(start)
    return kept


def _has_content(words: Sequence[str]) -> bool:
    return any(word[0].isalnum() and word not in COORDINATORS and word not in _FUNCTION_WORDS for word in words)
