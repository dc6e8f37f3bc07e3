"""Whose value a clause gives."""

import re

from segmenter.english.person import OTHER_PEOPLE

SELF, WE, THEY, PARTNER, CHILD = "I", "we", "they", "partner", "child"
_KINDS = {
    SELF: "i|me|myself|mine|you|yours",
    WE: "we|us|our|ours|household|family",
    THEY: "he|she|they|his|her|hers|their|him|them",
    PARTNER: "wife|husband|partner|spouse|hubby|girlfriend|boyfriend|fianc[eé]e?|other half",
    CHILD: "sons?|daughters?|child(?:ren)?|kids?|bab(?:y|ies)|youngest|eldest|oldest|boys?|girls?|twins|toddler",
    "mother": "mum|mom|mother",
    "father": "dad|father",
}
PERSON = rf"{'|'.join(_KINDS.values())}|{OTHER_PEOPLE}|grand(?:ma|pa|mother|father|son|daughter)|aunt|uncle|cousin|ex"
_MENTION = re.compile(rf"\b(?:(?:my|our|your|his|her|their|the) (?:\w+ )??)?({PERSON})\b|\b(my|your)\b")


def people_in(words: str) -> list[str]:
    """The word for each person whom lower-case `words` mention, in order. "My rent" mentions `i`."""
    return [mention[1] or "i" for mention in _MENTION.finditer(words)]


def kind_of(person: str) -> str:
    """One name for the words for one person: `PARTNER` for "wife" and "spouse"."""
    return next((kind for kind, words in _KINDS.items() if re.fullmatch(words, person)), person)


def owner(before: str, after: str, is_age: bool) -> str:
    """The word for the person whom a value belongs to, from its clause's words around it. It may be empty.

    That is the subject. But an age belongs to the nearest person: "I have a son aged 5", "my 5-year-old son".
    """
    earlier = people_in(before)
    if following := re.match(rf" ?(?:for |from (?={PERSON}|my ))(?:my )?({PERSON})\b", after):
        return following[1] if is_age or not earlier else earlier[0]
    if not is_age or re.search(r"\b(?:am|is)(?: an?)? $", before):
        return earlier[-1 if is_age else 0] if earlier else ""
    if following := re.match(rf" ({PERSON})\b", after):
        return following[1] if kind_of(following[1]) not in (SELF, WE, THEY) or not earlier else earlier[-1]
    return "child" if re.search(r"\b(?:my|our|(?:have|got|has) an?) $", before) else earlier[-1] if earlier else ""
