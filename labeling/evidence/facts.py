"""The separate facts that a scenario tells."""

import re

from segmenter.layout import sentences

_NEXT_FACT = re.compile(
    r"(?:[,;]| and|,? but|, and) (?=(?:I|we|my|our)\b(?!\W*$))|(?<=\d) and (?=live|work|own|have|earn)"
)


def facts_in(scenario: str) -> list[str]:
    """Return a scenario's sentences, cut again where a new fact begins: "I am 70 | and I rent"."""
    facts: list[str] = []
    for sentence in sentences(scenario):
        pieces = _NEXT_FACT.split(scenario[sentence.body : sentence.end])
        # A piece of a word or two, such as "Sadly", is no fact.
        facts += pieces if all(len(piece.split()) > 1 for piece in pieces) else [scenario[sentence.body : sentence.end]]
    return list(dict.fromkeys(fact for fact in facts if re.search(r"\w", fact)))
