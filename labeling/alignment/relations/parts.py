"""Finds the part of "A and B", or of "A or B", that a question and a unit have in common."""

import itertools
from collections.abc import Sequence, Set
from typing import NamedTuple

from labeling.quantities import find_quantities
from segmenter.english.lexicon import ABOVE, ADVERBS, AUXILIARIES, BELOW, POSSESSIVES, SUBJECTS
from segmenter.english.negations import negations
from segmenter.english.words import Word
from segmenter.units import Span

_NO_CHOICE = ABOVE | BELOW | {"not", "otherwise", "so"}
"""After "or", these go on with the same thought: "degree level or above"."""
_TWO_PEOPLE = {("you", "or"), ("you", "and"), ("you", "both"), ("of", "you")}
_LONGEST_ITEM = 4


class Part(NamedTuple):
    """Some of a text's words, which "and" or "or" joins to the rest."""

    words: list[Word]
    rest: list[Word]
    is_needed: bool
    """Whether the whole needs it, as "A and B" needs A. Otherwise it is enough for the whole."""
    is_denied: bool
    """Whether a negation before its words covers it, as "not A or B" does B."""

    @property
    def span(self) -> Span:
        return self.words[0].start, self.words[-1].end


class Join(NamedTuple):
    """The parts of a text, and the word between each and the next."""

    parts: list[list[Word]]
    coordinators: list[str]

    def part(self, first: int, last: int) -> Part:
        """Return the parts from `first` to `last` as one."""
        coordinator = self.coordinators[min(last, len(self.coordinators) - 1) if first == 0 else first - 1]
        opens_clause = self.parts[max(1, first)][0].form in SUBJECTS | AUXILIARIES
        is_shared = coordinator != "and" and not opens_clause and negations(self.parts[0]) % 2 == 1
        words = [word for part in self.parts[first : last + 1] for word in part]
        rest = [word for part in self.parts[:first] + self.parts[last + 1 :] for word in part]
        return Part(words, rest, coordinator != "or" or is_shared, first > 0 and (is_shared or coordinator == "nor"))


def join_in(text: str, words: Sequence[Word]) -> Join | None:
    """Cut the `words` of a text at "and", "or" and a list's commas, but not in brackets, limits or "his or her"."""
    if not any(word.form in ("and", "or", "nor") for word in words):
        return None
    phrases = [quantity.phrase for quantity in find_quantities(text, words[0].start, words[-1].end)]
    cuts: dict[int, str] = {}
    depth, following = 0, len(words)
    for i in reversed(range(1, len(words) - 1)):
        word = words[i]
        depth = max(0, depth + (words[i + 1].form == ")") - (words[i + 1].form == "("))
        joins_pronouns = words[i - 1].form in POSSESSIVES | {"he", "him", "you"} and not words[i - 1].is_content
        if depth or joins_pronouns or any(start <= word.start < end for start, end in phrases):
            continue
        is_choice = words[i + 1].form not in _NO_CHOICE or any(start == words[i + 1].start for start, _ in phrases)
        if word.form in ("and", "or", "nor") and (is_choice or word.form == "and"):
            cuts[i], following = cuts[following] if words[i + 1].form == "/" and following in cuts else word.form, i
        elif word.form == "," and following in cuts and following - i <= _LONGEST_ITEM + 1:
            cuts[i], following = cuts[following], i
    join, start = Join([], []), 0
    for end in [*sorted(cuts), len(words)]:
        if part := [word for word in words[start:end] if not word.is_punctuation]:
            join.coordinators.extend([cuts[start - 1]] if join.parts else [])
            join.parts.append(part)
        start = end + 1
    return join if join.coordinators else None


def names_two_people(words: Sequence[Word]) -> bool:
    """Whether the words have "you" with someone else, as in "you or your partner"."""
    return not _TWO_PEOPLE.isdisjoint(itertools.pairwise(word.form for word in words))


def with_joined_you(words: Sequence[Word]) -> list[Word]:
    """Return the words, with the "you" of "you or your partner" as a content word, so that it is a part."""
    forms = [word.form for word in words]
    return [
        word._replace(is_content=True) if forms[i : i + 2] in (["you", "or"], ["you", "and"]) else word
        for i, word in enumerate(words)
    ]


def stems(words: Sequence[Word]) -> set[str]:
    """Return the stems of the content words."""
    return {word.stem for word in words if word.is_content}


def part_of_question(join: Join, stated: Set[str], led_in: Set[str], elsewhere: Set[str]) -> Part | None:
    """Return the part of a question that has its unit's stems, `stated`, if the rest asks something more.

    It does if the part has all of the unit, or if the rest has words from `elsewhere` in the rule text. Otherwise the
    whole may be a paraphrase, as "a nursing or residential home" is of "a care home". Words that the unit is `led_in`
    with ask nothing more.
    """
    shared = [stems(part) & stated for part in join.parts]
    best = max(range(len(shared)), key=lambda i: len(shared[i]))
    kept = [i for i in range(len(shared)) if i == best or shared[i] - shared[best]]
    if not shared[best] or kept[-1] - kept[0] == len(shared) - 1:
        return None
    part = join.part(kept[0], kept[-1])
    more = stems(part.rest) - stated - led_in
    return part if more and (stated <= stems(part.words) or 2 * len(more & elsewhere) >= len(more)) else None


def part_of_unit(join: Join, asked: Set[str], is_joined: bool) -> Part | None:
    """Return the part of a unit that a question with the stems `asked` names, if it leaves out another.

    A question that `is_joined` too may have reworded the other part, unless it has no word of its own.
    """
    shared = [stems(part) & asked for part in join.parts]
    if is_joined and (all(shared) or asked - {"you"} - set().union(*shared)):
        return None
    named = []
    for i, part in enumerate(join.parts):
        # What is joined lies next to the coordinator. The words further off may belong to both sides.
        edges = [_first_phrase(part)] * (i > 0) + [_first_phrase(part[::-1])] * (i < len(shared) - 1)
        if any(edge and edge <= asked for edge in edges):
            named.append(i)
    if not named or all(stems([w for w in part if w.form not in ADVERBS]) <= asked for part in join.parts):
        return None
    best = max(named, key=lambda i: (stems(join.parts[i]) <= asked, len(shared[i])))
    return join.part(best, best)


def _first_phrase(words: Sequence[Word]) -> set[str]:
    """The stems of the first two content words, or of the first alone if no other follows it directly."""
    first = next((i for i, word in enumerate(words) if word.is_content), 0)
    return stems(words[first : first + 2])
