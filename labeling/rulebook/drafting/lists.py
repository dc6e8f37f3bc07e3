"""How a list's items combine, and the lists that are more: of questions, of labelled values, or "two of these"."""

import itertools
import re
from collections.abc import Sequence

from labeling.rulebook.drafting.joining import ALL, ANY
from labeling.rulebook.formulas import Formula, Gate, at_least, joined
from segmenter.english.lexicon import AUXILIARIES, NEGATIONS
from segmenter.english.numerals import with_figures
from segmenter.english.verbs import has_verb
from segmenter.english.words import lower_words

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
_LISTS_GROUPS = re.compile(
    r"\b(?:(?:open|available|applies|offered|paid) to(?: the following)?|for|includes?|eligible|entitled|qualify|exempt"
    r"|can(?:not)? \w+(?: \w+){0,3}):$|\bfollowing (?:people|groups|persons)\b",
    re.IGNORECASE,
)
_NAMES_DEMANDS = re.compile(r"(?i)\b(?:requirements|criteria|answer(?:s|ed)? \W?(?:yes|no))\b")
_MOST_DEMANDS = 6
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


def stated_operator(items: Sequence[str], lead: str) -> str | None:
    """Return `any` or `all` if the lead, or an "or" or "and" between the items, says which."""
    texts = [item.lower().rstrip(" .") for item in items]
    for operator, word, cue in (("any", "or", ANY), ("all", "and", ALL)):
        if cue.search(lead) or any(re.search(rf"[ ,;]{word}$|^{word} ", text) for text in texts):
            return operator
    return None


def likely_operator(items: Sequence[str], lead: str) -> str:
    """Return a guess. Things and kinds of people are alternatives. Facts about one person are needed together."""
    words = [lower_words(item) or [""] for item in items]
    if _NAMES_DEMANDS.search(lead) or all(item[0] in ("you", "your") for item in words):
        return "all"
    if len(items) > _MOST_DEMANDS:
        return "any"
    has_denial = any(NEGATIONS & set(item[:4]) for item in words)
    return "all" if has_denial or 2 * sum(map(has_verb, words)) > len(items) else "any"


def are_groups(items: Sequence[str], lead: str) -> bool:
    """Return whether nobody has to be all of them, as in "It is open to: veterans, carers, and people over 65"."""
    openings = [lower_words(re.split(r" who| that| with", item)[0]) for item in items]
    return bool(_LISTS_GROUPS.search(lead.strip())) and " must " not in lead and not any(map(has_verb, openings))
