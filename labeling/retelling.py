"""Retells an answered question as what a person might say in a scenario."""

import re

from labeling.records import Turn

_FIRST_PERSON = [
    (r"\byou are\b|\byou['’]re\b", "I am"),
    (r"\byou were\b", "I was"),
    (r"\b(to|for|with|by|from|of|on|at|pays?|gives?|tells?|told|sent|asked) you\b", r"\1 me"),
    (r"\byou\b", "I"),
    (r"\byourself\b", "myself"),
    (r"\byours\b", "mine"),
    (r"\byour\b", "my"),
]
_QUESTION = re.compile(
    r"(do|does|did|is|are|was|were|have|has|had|can|will|would) (you|it|they|he|she|there|this|(?:your|the) \w+) (.+)",
    re.IGNORECASE,
)


def in_first_person(text: str) -> str:
    for pattern, replacement in _FIRST_PERSON:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text


def retell(turn: Turn) -> str | None:
    """ "Do you rent?" answered No gives "I do not rent." None for a question of another form."""
    found = _QUESTION.fullmatch(" ".join(turn.question.split()).rstrip("?. "))
    if not found:
        return None
    verb, subject, rest = found[1].lower(), found[2].lower(), found[3]
    verbs = [verb, "not"] if not turn.answer else [] if verb == "do" else [verb]
    sentence = in_first_person(" ".join([subject, *verbs, rest]))
    return f"{sentence[0].upper()}{sentence[1:]}."
