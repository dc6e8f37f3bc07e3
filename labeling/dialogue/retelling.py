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
    """Turn "you" into "I": "you are paid by your employer" gives "I am paid by my employer".

    Other words stay as they are.
    """
    for pattern, replacement in _FIRST_PERSON:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text


def retell(turn: Turn) -> str | None:
    """State a turn as the person would: "Do you rent?" answered No gives "I do not rent."

    Returns None unless the question opens with an auxiliary verb and a simple subject.
    """
    match = _QUESTION.fullmatch(" ".join(turn.question.split()).rstrip("?. "))
    if not match:
        return None
    verb, subject, rest = match[1].lower(), match[2].lower(), match[3]
    verbs = [verb, "not"] if not turn.answer else [] if verb == "do" else [verb]
    sentence = in_first_person(" ".join([subject, *verbs, rest]))
    return f"{sentence[0].upper()}{sentence[1:]}."
