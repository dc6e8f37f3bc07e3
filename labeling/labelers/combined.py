"""`--labeler combined`: a weighted vote of labeling functions."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from clausewise.errors import ClausewiseError, shorten
from labeling.alignment import Alignment, Vote
from labeling.functions.built_in import BUILT_IN, NEED_TREE
from labeling.functions.case import Case
from labeling.labelers.base import Labeler, TrainingData, UserFunction
from labeling.labelers.checks import checked_span
from labeling.placing import voted_alignment
from labeling.rule import Rule
from labeling.siblings import QuestionPath, place_in_tree, share_out
from labeling.substitution import names_another_thing
from labeling.voting import Candidate, agree, candidates
from labeling.words import Rarity

_LEAST_MATCH = 0.2
"""The share of a question's content that a rule text must have, or it states no such condition."""


@dataclass(frozen=True)
class CombinedLabeler(Labeler):
    """A weighted vote of the built-in labeling functions and your `functions`. `rarity` weighs the words."""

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
        """The weight of each function's vote, by its name."""
        user_weights = {function.__name__: getattr(function, "weight", 1.0) for function in self.functions}
        return {function.__name__: weight for function, weight in BUILT_IN.items()} | user_weights

    def fit(self, train: TrainingData) -> Self:
        """Return a copy that knows how rare each word is in train's rule texts."""
        return replace(self, rarity=Rarity.fit(train.rule_texts()))

    def save(self, folder: Path) -> dict[str, Any]:
        """Return the word counts. It writes no files."""
        return {"rarity": asdict(self.rarity)}

    def load(self, folder: Path, saved: Mapping[str, Any]) -> Self:
        """Return a copy with the saved word counts."""
        texts, counts = saved["rarity"]["texts"], saved["rarity"]["counts"]
        if not isinstance(counts, dict) or not all(isinstance(count, int) for count in (texts, *counts.values())):
            raise TypeError("'rarity' should hold whole numbers")
        return replace(self, rarity=Rarity(texts, counts))

    def with_functions(self, functions: Sequence[UserFunction]) -> Self:
        """Return a copy in which `functions` vote too."""
        return replace(self, functions=[*self.functions, *functions])

    def propose(self, rule: Rule, questions: Sequence[str], paths: Sequence[QuestionPath]) -> dict[str, Alignment]:
        """Return each question's alignment by vote. Without `paths`, the functions that need the dialogue abstain."""
        weights = self.weights
        cases = {question: Case(rule, question, self.rarity) for question in questions}
        votes = {question: self._votes(case) for question, case in cases.items()}
        ranked = {question: candidates(case, votes[question], weights) for question, case in cases.items()}
        place_in_tree(cases, paths, {question: places[0].span for question, places in ranked.items() if places})
        for question, case in cases.items():
            votes[question] += _dialogue_votes(case, ranked[question])
            ranked[question] = candidates(case, votes[question], weights)
        stated = {question: ranked[question] for question in cases if self._is_stated(cases[question], votes[question])}
        chosen = share_out(cases, stated, paths)
        return {
            question: voted_alignment(case, chosen.get(question), ranked[question], votes[question])
            for question, case in cases.items()
        }

    def _votes(self, case: Case) -> list[Vote]:
        votes = [Vote(function.__name__, function(case)) for function in BUILT_IN if function not in NEED_TREE]
        for function in self.functions:
            span = function(case.rule.text, case.question)
            if span is not None:
                span = checked_span(case.rule, case.question, span, f"The labeling function {function.__name__}")
            votes.append(Vote(function.__name__, span))
        return votes

    def _is_stated(self, case: Case, votes: Sequence[Vote]) -> bool:
        """Whether the rule text states the question's condition at all. If not, the labeller abstains.

        "Do you own a dog, a cat, a horse or a pet rabbit?" shares only "own" with "you own your home", which is under
        a fifth of its content words. A vote from a user's function always counts as stated.
        """
        cast = {vote.function for vote in votes if vote.span}
        if any(function.__name__ in cast for function in self.functions):
            return True
        if not case.content:
            return "edit_distance" in cast
        if names_another_thing(case.rule, case.words):
            return False
        weights = {stem: weight for stem, weight in case.weights.items() if stem in case.content}
        shared = sum(weight for stem, weight in weights.items() if stem in case.rule.stems)
        return bool(cast) and shared >= _LEAST_MATCH * sum(weights.values())


def _dialogue_votes(case: Case, ranked: Sequence[Candidate]) -> list[Vote]:
    """The votes of the functions that read the dialogue. They may settle a disagreement, but never start one."""
    votes = []
    for function in NEED_TREE:
        span = function(case)
        is_contrary = span and len(ranked) == 1 and not agree(span, ranked[0].span)
        votes.append(Vote(function.__name__, None if is_contrary else span))
    return votes
