"""Whether one text abbreviates a name that another spells out, as "PIP" does "Personal Independence Payment"."""

import re

_ABBREVIATION = re.compile(r"\b[A-Z]{3,6}\b")
_NAME = re.compile(r"[A-Z][a-z’']+(?:[ -](?:(?:and|of|for|the|to) )?[A-Z][a-z’']+)+")


def abbreviates(text: str, other: str) -> bool:
    """Return whether `text` has an abbreviation of a capitalised name in `other`, and `other` does not have it too."""
    names = [re.findall(r"[A-Z][a-z]*", name) for name in _NAME.findall(other)]
    letters = set(_ABBREVIATION.findall(text)) - set(_ABBREVIATION.findall(other))
    # A name may open its sentence, after a word that has a capital only for that reason.
    return any(_spells(short, words[first:]) for short in letters for words in names for first in (0, 1))


def _spells(letters: str, words: list[str]) -> bool:
    """Each word gives its initial, and may give one more letter: "JSA" for "Jobseeker's Allowance"."""
    pattern = "".join(f"{word[0]}[{word[1:].upper() or word}]?" for word in words)
    return len(words) > 1 and len(letters) <= len(words) + 1 and bool(re.fullmatch(pattern, letters))
