"""Where in a rule text a follow-up question's condition is stated."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from labeling.rule import Rule
from segmenter.units import Span

RELATIONS = ("same", "stronger", "weaker")
"""How a question compares with its unit. Only Yes to a `stronger` one settles the unit, and only No to a `weaker`."""


class Vote(NamedTuple):
    """The span that the labeling function named `function` proposed, or None if it abstained."""

    function: str
    span: Span | None


class Alignment(NamedTuple):
    """A follow-up question, tied to the words and units of the rule text that it asks about.

    `Alignment(question)`, with no span, is an abstention.
    """

    question: str
    span: Span | None = None
    """The (start, end) of the words. None if the rule text states no such condition."""
    unit_index: int | None = None
    """The main unit: the one that holds most of the span's words."""
    unit_indices: Sequence[int] = ()
    """Every unit that an answer to the question settles, the main one included."""
    negated: bool | None = None
    """Whether Yes to the question makes the unit, as written, false."""
    distance: int | None = None
    """The character edit distance between the question and the span, as the paper measures it."""
    confidence: float | None = None
    """From 0 to 1."""
    corrected: bool = False
    """Whether a person's correction gave the span."""
    votes: Sequence[Vote] = ()
    relation: str | None = None
    """One of `RELATIONS`. With a span, None counts as `same`."""

    @property
    def known_relation(self) -> str | None:
        """The relation as it is stored and compared: one of `RELATIONS` with a span, and None without."""
        return None if self.span is None else self.relation or "same"

    def truth(self, answer: bool) -> bool | None:
        """Return whether this answer to the question makes the units true as written, or None if it settles nothing.

        Yes to "Are you over 75?" makes "over 62" true, and No says nothing of it.
        """
        if self.span is None or self.relation == ("weaker" if answer else "stronger"):
            return None
        return answer != bool(self.negated)


class Correction(NamedTuple):
    """Where a person says that a question's condition is stated.

    Any of the `spans` is right and the first is best. No spans means that the rule text states no such condition. A
    `negated` or a `relation` of None leaves that to the labeller.
    """

    spans: Sequence[Span]
    negated: bool | None = None
    relation: str | None = None


def words_by_unit(rule: Rule, span: Span) -> dict[int, int]:
    """How many of a span's words lie in each unit that it overlaps."""
    return {i: len(re.findall(r"\w+", rule.text[slice(*rule.shared(span, i))])) for i in rule.units_in(span)}


def main_unit(rule: Rule, span: Span) -> int | None:
    """The first of the units that hold most of a span's words."""
    if len(overlapped := rule.units_in(span)) == 1:
        return overlapped[0]
    counts = words_by_unit(rule, span)
    return max(counts, key=counts.__getitem__, default=None)


class Lesson(NamedTuple):
    """Two texts, with the probabilities of entailment, contradiction and neither, for a model to learn from."""

    premise: str
    hypothesis: str
    probabilities: Sequence[float]
