"""Who a text speaks of, and a rule's "you" as the person's own "I"."""

import re

from segmenter.english.lexicon import word_list

PARTNERS = word_list("wife husband partner spouse")
CHILDREN = word_list("son daughter child children kid kids baby youngest eldest oldest")
PARENTS = word_list("mum mom mother dad father parent parents")
OTHER_PEOPLE = (
    PARTNERS
    | CHILDREN
    | PARENTS
    | word_list("brother sister relative friend neighbor neighbour landlord employer he she")
)
"""Those whom a person mentions beside themselves."""

_FIRST_PERSON = [
    (r"\byou are\b|\byou['’]re\b", "I am"),
    (r"\byou were\b", "I was"),
    (r"\b(to|for|with|by|from|of|on|at|pays?|gives?|tells?|told|sent|asked) you\b", r"\1 me"),
    (r"(?<=\w )you(?=[.?!]?$)", "me"),
    (r"\byou\b", "I"),
    (r"\byourself\b", "myself"),
    (r"\byours\b", "mine"),
    (r"\byour\b", "my"),
]


def in_first_person(text: str) -> str:
    """Turn "you" into "I": "you are paid by your employer" gives "I am paid by my employer"."""
    for pattern, replacement in _FIRST_PERSON:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text
