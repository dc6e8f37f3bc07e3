"""The two labellers: the paper's, and the weighted vote."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from clausewise.errors import ClausewiseError, shorten
from labeling.alignment import Alignment, Correction, Vote, main_unit
from labeling.edit_distance import match_span, nearest_run, strip_clause
from labeling.functions.built_in import BUILT_IN, NEED_TREE
from labeling.functions.case import Case
from labeling.placing import corrected_alignment, voted_alignment
from labeling.rule import Rule
from labeling.siblings import Path, place_in_tree, share_out
from labeling.voting import agree, candidates
from labeling.words import Rarity
from segmenter.units import Span, trim

UserFunction = Callable[[str, str], Span | None]
"""`(rule_text, question)` to a `(start, end)` or None. Its vote weighs 1, or its `weight` attribute."""

_LEAST_MATCH = 0.2
"""The share of a question's content that a rule text must have, or it states no such condition."""


class EditDistanceLabeler:
    """DISCERN's heuristic. It never abstains, and knows nothing of negation."""

    name: ClassVar[str] = "edit-distance"

    def align(
        self,
        rule: Rule,
        questions: Iterable[str],
        paths: Iterable[Path] = (),
        corrections: Mapping[str, Correction] | None = None,
    ) -> dict[str, Alignment]:
        found = {question: self._align(rule, question) for question in questions}
        for question, correction in (corrections or {}).items():
            if question in found:
                found[question] = corrected_alignment(
                    Case(rule, question, Rarity()), found[question], correction, False
                )
        return found

    def _align(self, rule: Rule, question: str) -> Alignment:
        stripped = strip_clause(question).text
        match = nearest_run(stripped, rule.clauses)
        if match is None:
            return Alignment(question, votes=[Vote("edit_distance", None)])
        span = match_span(rule.text, rule.clauses, match)
        confidence = round(max(0.0, 1 - match.distance / max(1, len(stripped))), 3)
        units, votes = list(rule.units_in(span)), [Vote("edit_distance", span)]
        return Alignment(question, span, main_unit(rule, span), units, False, match.distance, confidence, False, votes)


@dataclass(frozen=True)
class CombinedLabeler:
    """A weighted vote of the built-in labeling functions and your own."""

    rarity: Rarity = field(default_factory=Rarity)
    functions: Sequence[UserFunction] = ()
    name: ClassVar[str] = "combined"

    def __post_init__(self) -> None:
        if len(self.weights) < len(BUILT_IN) + len(self.functions):
            names = ", ".join(function.__name__ for function in [*BUILT_IN, *self.functions])
            raise ClausewiseError(f"Two labeling functions have the same name, among {names}. Rename yours.")
        for name, weight in self.weights.items():
            if not (isinstance(weight, int | float) and weight > 0):
                raise ClausewiseError(f"The weight of {name} should be a number above 0, not {shorten(weight)}.")

    @property
    def weights(self) -> dict[str, float]:
        own = {function.__name__: getattr(function, "weight", 1.0) for function in self.functions}
        return {function.__name__: weight for function, weight in BUILT_IN.items()} | own

    def align(
        self,
        rule: Rule,
        questions: Iterable[str],
        paths: Iterable[Path] = (),
        corrections: Mapping[str, Correction] | None = None,
    ) -> dict[str, Alignment]:
        """Align each question. `paths` are whole dialogues; without them, the functions that need the tree abstain."""
        weights, corrections, paths = self.weights, corrections or {}, list(paths)
        cases = {question: Case(rule, question, self.rarity) for question in questions}
        votes = {question: self._votes(case) for question, case in cases.items()}
        ranked = {question: candidates(case, votes[question], weights) for question, case in cases.items()}
        place_in_tree(cases, paths, {question: found[0].span for question, found in ranked.items() if found})
        for question, case in cases.items():
            for function in NEED_TREE:
                # The tree is a hint for settling a disagreement, and no reason to start one.
                hint = function(case)
                is_contrary = hint and len(ranked[question]) == 1 and not agree(hint, ranked[question][0].span)
                votes[question].append(Vote(function.__name__, None if is_contrary else hint))
            ranked[question] = candidates(case, votes[question], weights)
        stated = {
            question: found for question, found in ranked.items() if self._is_stated(cases[question], votes[question])
        }
        chosen = share_out(cases, stated, paths, corrections)
        found = {}
        for question, case in cases.items():
            found[question] = voted_alignment(case, chosen.get(question), ranked[question], votes[question])
            if question in corrections:
                found[question] = corrected_alignment(case, found[question], corrections[question], True)
        return found

    def _votes(self, case: Case) -> list[Vote]:
        votes = [Vote(function.__name__, function(case)) for function in BUILT_IN if function not in NEED_TREE]
        for function in self.functions:
            span = function(case.rule.text, case.question)
            votes.append(Vote(function.__name__, None if span is None else _checked(case, span, function.__name__)))
        return votes

    def _is_stated(self, case: Case, votes: Sequence[Vote]) -> bool:
        cast = {vote.function for vote in votes if vote.span}
        if any(function.__name__ in cast for function in self.functions):
            return True
        if not case.content:
            return "edit_distance" in cast
        weights = {stem: weight for stem, weight in case.weights.items() if stem in case.content}
        shared = sum(weight for stem, weight in weights.items() if stem in case.rule.stems)
        return bool(cast) and shared >= _LEAST_MATCH * sum(weights.values())


Labeler = EditDistanceLabeler | CombinedLabeler


def labeler_from(description: Mapping[str, Any], functions: Sequence[UserFunction] = ()) -> Labeler:
    """From its stored `name` and `rarity`."""
    if description["name"] == EditDistanceLabeler.name:
        return EditDistanceLabeler()
    return CombinedLabeler(Rarity(**description["rarity"]), functions)


def _checked(case: Case, span: Any, name: str) -> Span:
    try:
        start, end = map(operator.index, span)
    except (TypeError, ValueError):
        start = end = -1
    if not (0 <= start < end <= len(case.rule.text) and re.search(r"\w", case.rule.text[start:end])):
        raise ClausewiseError(
            f"The labeling function {name} gave {shorten(span)} for {shorten(case.question)}. It should give None, or "
            f"the (start, end) of some words of the rule text, which has {len(case.rule.text)} characters."
        )
    return trim(case.rule.text, start, end)
