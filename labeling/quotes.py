"""Finds a person's quote in a rule text."""

import re

from segmenter.units import Span

_ALIKE = ("'‘’", '"“”', "-–—")


def loosely(text: str) -> str:
    """The text without what retyping changes: case, spacing, and the shapes of quotes and dashes."""
    plain = re.sub(r" ?([^\w ]) ?", r"\1", " ".join(text.casefold().split()))
    return plain.translate({ord(char): shapes[0] for shapes in _ALIKE for char in shapes})


def as_asked(question: str) -> str:
    """A question `loosely`, and without its closing mark. Two that are equal so are the same question."""
    return loosely(question).rstrip("?.")


def find_quote(text: str, quote: str) -> list[Span]:
    """Every place where the quote stands as whole words: exactly if it does, else as it may have been retyped."""
    quote = quote.strip()
    shapes = {char: f"[{re.escape(alike)}]" for alike in _ALIKE for char in alike}
    retyped = r"\s+".join("".join(shapes.get(char, re.escape(char)) for char in word) for word in quote.split())
    before, after = (r"(?<!\w)" if quote[0].isalnum() else ""), (r"(?!\w)" if quote[-1].isalnum() else "")
    exact = re.escape(quote)
    for pattern in (f"{before}{exact}{after}", f"(?i:{before}{retyped}{after})"):
        if spans := [match.span(1) for match in re.finditer(f"(?=({pattern}))", text)]:
            return spans
    return []
