"""The kinds of list that are more than a row of conditions: questions, labelled values, and "two of these"."""

import itertools
import re
from collections.abc import Sequence

from labeling.rulebook.formulas import Formula, Gate, at_least, joined
from segmenter.english.lexicon import AUXILIARIES
from segmenter.english.numerals import with_figures

LABEL = re.compile(r"([A-Z][\w'/ -]{1,28}?)(?::| [-–—]) (?=\S)")
CRITERION = re.compile(
    r"(?i)\b(?:ages?|income|earnings|savings|assets|residen\w+|location|address|citizenship|immigration|nationality"
    r"|employment|status|household|grades?|education|disability|tenure|housing|experience)\b"
)
"""Labels that name something about the person."""
INFORMATION = re.compile(
    r"(?i)\b(?:cost|fees?|price|phone|call|e-?mail|website|contact|hours|deadline|how to|notes?|example|amount)\b"
)
NO_DEMAND = re.compile(r"(?i)(?:no (?:\w+ )?(?:limit|requirement|restriction)|not? (?:required|needed)|none|any|all)\b")
ANSWERS = re.compile(r"\banswer(?:s|ed)? (?:is )?\W?(yes|no)\b", re.IGNORECASE)
_QUESTION = re.compile(rf"(?i){AUXILIARIES}\b.*\?\W*$")
_SOME_OF = re.compile(
    r"(?i)(?<!all )(?<!the )(?<!these )(?<!following )\b([2-9])(?: or more)? (?:(?:out )?of )?(?:the |these )?"
    r"(?:[2-9]\b|(?:\w+ )?(?:following|below|conditions|criteria|tests|requirements)|(?<=of )these)"
)
_MOST_COMBINATIONS = 10
"""Up to this many, the ways to meet "two of these" are written out, for tools that know only all and any."""


def is_question(words: str) -> bool:
    """Return whether a list's item is a yes-or-no question."""
    return bool(_QUESTION.match(words))


def lead_for_label(label: str, is_of_child: bool) -> str:
    """Return what a labelled value completes: "your income is" for "Income: under $30,000"."""
    if bound := re.fullmatch(r"(?i)(min|max)(?:imum|\.)? (.+)", label):
        return f"{lead_for_label(bound[2], is_of_child)} {'at least' if bound[1].lower() == 'min' else 'at most'}"
    if is_of_child and re.search(r"(?i)\bages?\b", label):
        return "your child is"
    if re.search(r"(?i)\b(?:residen\w+|location|address)\b", label):
        return "you are in"
    return (
        "you are"
        if re.search(r"(?i)\b(?:ages?|employment|status|citizenship)\b", label)
        else f"your {label.lower()} is"
    )


def some_of(lead: str, operands: Sequence[Formula | None]) -> Formula | None:
    """Return the logic of a list whose `lead` asks for a number of its items, or None if it does not."""
    parts = list(filter(None, operands))
    if not (count := _SOME_OF.search(with_figures(lead).rstrip(": "))):
        return None
    formula = at_least(int(count[1]), parts)
    if not (isinstance(formula, Gate) and formula.least):
        return formula
    ways = list(itertools.islice(itertools.combinations(parts, formula.least), _MOST_COMBINATIONS + 1))
    return formula if ways[_MOST_COMBINATIONS:] else joined("any", (joined("all", way) for way in ways))
