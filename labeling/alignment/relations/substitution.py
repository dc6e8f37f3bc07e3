"""Notices a question that has some of a unit's words, but is about another thing or person."""

import itertools
from collections.abc import Sequence

from rapidfuzz.distance import OSA

from labeling.alignment.functions.case import Case
from labeling.alignment.relations.detail import details, is_condition
from labeling.alignment.relations.parts import stems
from labeling.quantities import find_quantities
from segmenter.english.lexicon import AUXILIARIES, COORDINATORS, DETERMINERS, SUBJECTS
from segmenter.english.person import CHILDREN, OTHER_PEOPLE, PARENTS, PARTNERS
from segmenter.english.words import Word

_DEFINITE = {"the", "this", "that"}
_ROLES = {name: min(names) for names in (PARTNERS, CHILDREN, PARENTS) for name in names}
_SHORT = 4
_LONG = 5
"""Stems of this many letters seldom differ in one letter, or only at their ends, by chance."""
_PRONOUNS = {"he", "she", "they", "his", "her", "their"}
_UNKNOWN_PEOPLE = _PRONOUNS | {"relative", "family", "household", "someone", "anyone"}


def is_about_something_else(case: Case, unit_index: int) -> bool:
    """Whether the question's words, taken at face value, are about another person or thing than the unit's."""
    tests = names_another_person, has_another_subject, swaps_a_modifier, shares_only_a_quantity
    return any(test(case, unit_index) for test in tests)


def names_another_thing(case: Case) -> bool:
    """Whether a question shares only its verb with a rule text, which gives that verb another object.

    "Do you keep bees?" is not about "you keep pigs", nor "Do you work in Leeds?" about "you work in York". A definite
    object, as in "Do you own the property?", may be the rule's own by another name, so it does not count.
    """
    rule, asked = case.rule, case.words
    content = [i for i, word in enumerate(asked) if word.is_content]
    if len(content) < 2 or not content[0] or asked[content[0] - 1].form not in SUBJECTS:
        return False
    verb, link = asked[content[0]], _link(asked, content[0])
    is_definite = any(word.form in _DEFINITE for word in asked[content[0] : content[1]])
    if link is None or is_definite or case.is_in_quantity(asked[content[1]]):
        return False
    if any(asked[i].stem in rule.stems for i in content[1:]):
        return False
    links = [_link(words, i) for words in rule.sentence_words for i, word in enumerate(words) if word.stem == verb.stem]
    return bool(links) and all(other == link for other in links)


def _link(words: Sequence[Word], verb: int) -> list[str] | None:
    """The prepositions between a verb and its object, or None if it has no object."""
    between: list[str] = []
    for word in words[verb + 1 : verb + 5]:
        if word.is_punctuation or word.form in ("and", "or", "if"):
            break
        if word.is_content:
            return None if word.stem[0].isdigit() else between
        if word.form not in DETERMINERS | _DEFINITE | {"any"}:
            between.append(word.form)
    return None


def has_another_subject(case: Case, unit_index: int) -> bool:
    """Whether the question says of one thing what the unit says of another: "your car", and "your home is insured"."""
    asked, stated = case.words, case.rule.unit_words[unit_index]
    if (
        len(asked) < 4
        or asked[0].form not in AUXILIARIES
        or asked[1].form != "your"
        or asked[2].stem in case.rule.stems
    ):
        return False
    subject = next((i + 1 for i, word in enumerate(stated[:-1]) if word.form == "your"), None)
    if subject is None or stems(stated[:subject]) or {asked[2].form, stated[subject].form} <= OTHER_PEOPLE:
        return False
    return stated[subject].stem not in case.content


def swaps_a_modifier(case: Case, unit_index: int) -> bool:
    """Whether the question has a new word where a short condition has another: "part time" for "full time"."""
    rule = case.rule
    if len(details(rule.unit_words[unit_index])) > _SHORT or not is_condition(rule, unit_index):
        return False
    asked, stated = _modifiers(case.words), _modifiers(rule.unit_words[unit_index])
    return any(
        stated[head] not in case.content and _is_new(asked[head], rule.stems) for head in asked.keys() & stated.keys()
    )


def _modifiers(words: Sequence[Word]) -> dict[str, str]:
    """By stem, the stem that stands just before it, unless that follows a subject and so is a verb."""
    kept = [word for word in words if word.form != "-"]
    return {
        head.stem: word.stem
        for before, word, head in zip(kept, kept[1:], kept[2:], strict=False)
        if word.is_content and head.is_content and word.form.isalpha() and before.form not in SUBJECTS
    }


def _is_new(stem: str, known: Sequence[str]) -> bool:
    """A slip of the keys, or another ending, makes no other word: "authorizatio" beside "authorized"."""
    return stem not in known and not any(
        min(len(stem), len(other)) >= _LONG and (stem[:_LONG] == other[:_LONG] or OSA.distance(stem, other) == 1)
        for other in known
    )


def shares_only_a_quantity(case: Case, unit_index: int) -> bool:
    """Whether all that a question has of the unit is a limit, which it sets on something of its own.

    "Are your savings under £500?" is not about "you earn under £500".
    """
    own = stems([w for w in details(case.words) if not case.is_in_quantity(w) and w.form not in OTHER_PEOPLE])
    rule, has_amount = case.rule, any(asked.dimension != "date" for asked in find_quantities(case.question))
    if not own or not has_amount or not is_condition(rule, unit_index):
        return False
    places = [rule.units[unit_index][:2], *rule.lead_ins(unit_index)]
    return all(own.isdisjoint(stems(rule.words_in(span))) for span in places) and not own <= set(rule.stems)


def names_another_person(case: Case, unit_index: int) -> bool:
    """Whether the question and the unit speak of different people, as "your husband" and "you" are."""
    rule = case.rule
    asked, asked_relatives = _people(case.marked_words)
    sentence = rule.sentences[rule.sentence_at(rule.units[unit_index].start)]
    # A unit that names nobody goes on about whoever was named last.
    earlier = [*rule.lead_ins(unit_index), (sentence.start, rule.units[unit_index].end)]
    for index in reversed([index for span in earlier for index in rule.units_in(span)] if asked else []):
        stated, stated_relatives = _people(rule.unit_words[index])
        if stated:
            is_clear = bool(asked_relatives or stated_relatives) and (asked | stated).isdisjoint(_UNKNOWN_PEOPLE)
            return is_clear and asked.isdisjoint(stated)
    return False


def asks_it_of_another_person(case: Case, unit_index: int) -> bool:
    """Whether the question `names_another_person`, and otherwise has only a limit and the unit's words.

    With words of its own it may be a paraphrase, as "Are you widowed?" is of "your spouse has died".
    """
    said = [word for word in details(case.words) if word.form not in OTHER_PEOPLE]
    asked = stems([word for word in said if not case.is_in_quantity(word)])
    return bool(said) and asked <= stems(case.rule.unit_words[unit_index]) and names_another_person(case, unit_index)


def _people(words: Sequence[Word]) -> tuple[set[str], set[str]]:
    """Everyone whom the words mention, and those of them who are the reader's own: "your son", "you have a son"."""
    forms = list(itertools.takewhile(lambda form: form != "(", (word.form for word in words)))
    people, relatives = set(), set()
    for i, form in enumerate(forms):
        if form in OTHER_PEOPLE | _UNKNOWN_PEOPLE:
            people.add(_ROLES.get(form, form))
        elif form in ("you", "your"):
            owned = forms[i + 1 : i + 3] if form == "your" else []
            if forms[i + 1 : i + 3] == ["have", "a"] and COORDINATORS.isdisjoint(forms[i + 4 : i + 5]):
                owned = forms[i + 3 : i + 4]
            relative = {_ROLES.get(name, name) for name in owned if name in OTHER_PEOPLE}
            relatives |= relative
            people |= relative or {"you"}
    # "Her" in "your sister owns her home" is nobody new.
    return people - _PRONOUNS if relatives else people, relatives
