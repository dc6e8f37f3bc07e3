"""The two labellers: the paper's, and the weighted vote."""

import itertools
import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from rapidfuzz import fuzz

from clausewise.errors import ClausewiseError, shorten
from labeling.alignment import Alignment, Correction, Vote, main_unit, words_by_unit
from labeling.edit_distance import match_span, nearest_run, strip_clause
from labeling.functions import BUILT_IN, NEED_TREE, Case, distance_to, own_words
from labeling.polarity import is_negated
from labeling.rule import Rule
from labeling.voting import Candidate, agree, candidates, narrow, tidy, without_other_items
from labeling.words import Rarity
from segmenter.units import Span, trim

Path = Sequence[str]
"""The questions of one dialogue, in the order asked."""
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
                found[question] = _corrected(Case(rule, question, Rarity()), found[question], correction, False)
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
        _place_in_tree(cases, paths, {question: found[0].span for question, found in ranked.items() if found})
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
        chosen = _share_out(cases, stated, paths, corrections)
        found = {}
        for question, case in cases.items():
            found[question] = _alignment(case, chosen.get(question), ranked[question], votes[question])
            if question in corrections:
                found[question] = _corrected(case, found[question], corrections[question], True)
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
        shared = case.content.intersection(case.rule.stems)
        return bool(cast) and sum(map(case.weights.__getitem__, sorted(shared))) >= _LEAST_MATCH * sum(
            map(case.weights.__getitem__, sorted(case.content))
        )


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


def _place_in_tree(cases: Mapping[str, Case], paths: Sequence[Path], spans: Mapping[str, Span]) -> None:
    for path in paths:
        for earlier, later in itertools.pairwise(path):
            if earlier != later and earlier in spans and later in spans:
                if cases[later].after is None:
                    cases[later].after = spans[earlier][1]
                if cases[earlier].before is None:
                    cases[earlier].before = spans[later][0]
                if not _is_rewording(earlier, later):
                    shared = cases[earlier].content & cases[later].content
                    cases[earlier].repeated |= shared
                    cases[later].repeated |= shared


def _share_out(
    cases: Mapping[str, Case],
    ranked: Mapping[str, Sequence[Candidate]],
    paths: Sequence[Path],
    corrections: Mapping[str, Correction],
) -> dict[str, Candidate]:
    """Questions of one dialogue ask different things, so the less sure gives way where another place had a vote."""
    rivals: dict[str, set[str]] = {question: set() for question in cases}
    for path in paths:
        for question in rivals.keys() & set(path):
            rivals[question].update(path)
    taken = {question: correction.spans[0] for question, correction in corrections.items() if correction.spans}
    chosen = {}

    def sureness(question: str) -> tuple[float, float, str]:
        found, case = ranked[question], cases[question]
        margin = 1 - found[1].support / found[0].support if found[1:] else 1.0
        return -margin, -case.overlap(case.rule.words_in(found[0].span)), question

    for question in sorted(ranked, key=sureness):
        claimed = [taken[rival] for rival in rivals[question] & taken.keys() if not _is_rewording(question, rival)]
        free = (found for found in ranked[question] if not any(_is_same(found.span, span) for span in claimed))
        chosen[question] = next(free, ranked[question][0])
        taken.setdefault(question, chosen[question].span)
    return chosen


def _is_same(first: Span, second: Span) -> bool:
    return 2 * (min(first[1], second[1]) - max(first[0], second[0])) > first[1] - first[0]


def _is_rewording(first: str, second: str) -> bool:
    same_numbers = re.findall(r"\d+", first) == re.findall(r"\d+", second)
    return same_numbers and fuzz.ratio(first.lower(), second.lower()) >= 95


def _alignment(case: Case, chosen: Candidate | None, ranked: Sequence[Candidate], votes: Sequence[Vote]) -> Alignment:
    if chosen is None:
        return Alignment(case.question, votes=votes)
    own = next((vote.span for vote in votes if vote.function == own_words.__name__), None)
    span = tidy(case, without_other_items(case, narrow(case, chosen.span, own)))
    agreement = chosen.support / sum(candidate.support for candidate in ranked)
    fit = case.overlap(case.rule.words_in(span), precision=0.3)
    return _at(case, span, needs_asking=True)._replace(
        confidence=round(agreement * (0.5 + 0.5 * min(1.0, fit)), 3), votes=votes
    )


def _at(case: Case, span: Span, needs_asking: bool) -> Alignment:
    """The alignment with this span. Beside the main unit, it takes those that it does more than graze.

    With `needs_asking`, such a unit must also share a word with the question. A person's quote need not.
    """
    rule, main = case.rule, main_unit(case.rule, span)
    if main is None:
        return Alignment(case.question, span, distance=distance_to(case, span))

    def is_covered(index: int) -> bool:
        content = [word for word in rule.words_in(rule.units[index]) if word.is_content]
        inside = [word.stem for word in content if span[0] <= word.start < span[1]]
        is_asked = not needs_asking or not case.content.isdisjoint(inside)
        return bool(inside) and is_asked and (len(inside) >= 3 or 2 * len(inside) >= len(content))

    units = [index for index in words_by_unit(rule, span) if index == main or is_covered(index)]
    return Alignment(
        case.question, span, main, units, is_negated(rule, case.question, span, main), distance_to(case, span)
    )


def _corrected(case: Case, proposed: Alignment, correction: Correction, knows_negation: bool) -> Alignment:
    found = _at(case, correction.spans[0], needs_asking=False) if correction.spans else Alignment(case.question)
    if found.span and (correction.negated is not None or not knows_negation):
        found = found._replace(negated=bool(correction.negated))
    return found._replace(confidence=1.0, corrected=True, votes=proposed.votes)
