"""The separate facts that a scenario tells."""

import re

from segmenter.layout import sentences

_NEXT_FACT = re.compile(
    r"(?:[,;]| and|,? but|, and) (?=(?:I|we|my|our)\b(?!\W*$))|(?<=\d) and (?=live|work|own|have|earn)"
)


def facts_in(scenario: str) -> list[str]:
    """Return a scenario's sentences, cut again where a new fact begins: "I am 70 | and I rent"."""
    return list(dict.fromkeys(fact for sentence in sentences_in(scenario) for fact in facts_of(sentence)))


def sentences_in(scenario: str) -> list[str]:
    """Return a scenario's sentences, without any that has no word."""
    texts = (scenario[sentence.body : sentence.end] for sentence in sentences(scenario))
    return [text for text in texts if re.search(r"\w", text)]


def facts_of(sentence: str) -> list[str]:
    """Return the facts of one sentence."""
    pieces = _NEXT_FACT.split(sentence)
    # A piece of a word or two, such as "Sadly", is no fact.
    return pieces if all(len(piece.split()) > 1 for piece in pieces) else [sentence]
