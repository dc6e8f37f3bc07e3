"""`--labeler combined`: a weighted vote of labeling functions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from clausewise.errors import ClausewiseError
from labeling.alignment.functions.built_in import BUILT_IN, NEED_TREE
from labeling.alignment.functions.case import Case
from labeling.alignment.functions.numbers import lone_limit
from labeling.alignment.functions.user import LabelingFunction, as_labeling_function
from labeling.alignment.labelers.base import SAMPLE_SIZE, Labeler, TrainingData, TrainingRule, UserFunction
from labeling.alignment.placing import related, voted_alignment
from labeling.alignment.rarity import Rarity
from labeling.alignment.records import Alignment, Correction, Vote
from labeling.alignment.relations.links import SAME
from labeling.alignment.relations.parts import stems
from labeling.alignment.relations.steps import Steps, steps_between
from labeling.alignment.relations.substitution import is_about_something_else, names_another_thing
from labeling.alignment.siblings import QuestionPath, place_in_tree, share_out
from labeling.alignment.user_votes import Answers, UserVote, ask, cast_votes, weigh, with_user_details
from labeling.alignment.voting import Candidate, agree, candidates
from labeling.alignment.weighing import Trust, indiscriminate, learn_trust, sure_answers
from labeling.rule import Rule
from segmenter.units import Span

_BUILT_IN_WEIGHTS = {function.__name__: weight for function, weight in BUILT_IN.items()}
_LEAST_MATCH = 0.2
"""The share of a question's content that a rule text must have, or it states no such condition."""


@dataclass(frozen=True)
class CombinedLabeler(Labeler):
    """A weighted vote of the built-in labeling functions and your `functions`. `rarity` weighs the words."""

    rarity: Rarity = field(default_factory=Rarity)
    functions: Sequence[UserFunction] = ()
    learnt: Trust = field(default_factory=lambda: Trust({}), kw_only=True)
    """The weights that `fit` put in place of the given ones, and the functions that it doubts."""
    name: ClassVar[str] = "combined"
    _notes: Sequence[str] = field(default=(), kw_only=True, repr=False, compare=False)
    _answers: Answers = field(default_factory=dict, kw_only=True, repr=False, compare=False)
    """What `functions` said about the last batch that was prepared."""

    def __post_init__(self) -> None:
        if others := [function.name for function in self._user_functions if function.about != "questions"]:
            raise ClausewiseError(f"{others[0]} is about scenarios. Pass it to `label`, as scenario_functions.")
        if len(self.weights) < len(BUILT_IN) + len(self.functions):
            names = ", ".join([*_BUILT_IN_WEIGHTS, *self._user_names])
            raise ClausewiseError(f"Two labeling functions have the same name, among {names}. Rename yours.")

    @property
    def weights(self) -> dict[str, float]:
        """The weight of each function's vote, by its name."""
        given = _BUILT_IN_WEIGHTS | {function.name: function.weight for function in self._user_functions}
        return {name: self.learnt.weights.get(name, weight) for name, weight in given.items()}

    def fit(self, train: TrainingData) -> Self:
        """Return a copy that knows how rare each word is in train's rule texts, and how far to trust each function."""
        fitted = replace(self, rarity=Rarity.fit(train.rule_texts()), learnt=Trust({}), _notes=(), _answers={})
        return fitted._fit_trust(train.rules(), train.has_answers) if self.functions or train.has_answers else fitted

    def fit_notes(self) -> Sequence[str]:
        """Return what became of the weights, and which functions are doubted."""
        return self._notes

    def save(self, folder: Path) -> dict[str, Any]:
        """Return the word counts, and any learnt weights and doubted functions. It writes no files."""
        return {"rarity": asdict(self.rarity)} | {name: part for name, part in self.learnt._asdict().items() if part}

    def load(self, folder: Path, saved: Mapping[str, Any]) -> Self:
        """Return a copy with what `save` returned."""
        texts, counts = saved["rarity"]["texts"], saved["rarity"]["counts"]
        if not isinstance(counts, dict) or not all(isinstance(count, int) for count in (texts, *counts.values())):
            raise TypeError("'rarity' should hold whole numbers")
        weights = saved.get("weights", {})
        if not isinstance(weights, dict) or not all(weight > 0 for weight in weights.values()):
            raise TypeError("'weights' should hold numbers above 0")
        learnt = Trust(weights, tuple(saved.get("doubted", ())))
        return replace(self, rarity=Rarity(texts, counts), learnt=learnt, _answers={})

    def with_functions(self, functions: Sequence[UserFunction]) -> Self:
        """Return a copy in which `functions` vote too."""
        return replace(self, functions=[*self.functions, *functions], _answers={})

    def prepare(self, batch: Sequence[tuple[Rule, Sequence[str]]]) -> None:
        """Ask your functions about the whole batch at once."""
        if self.functions:
            answers = ask(self._user_functions, ((rule.text, q) for rule, questions in batch for q in questions))
            self._answers.clear()
            self._answers.update(answers)

    def propose(self, rule: Rule, questions: Sequence[str], paths: Sequence[QuestionPath]) -> dict[str, Alignment]:
        """Return each question's alignment by vote. Without `paths`, the functions that need the dialogue abstain."""
        cases = {question: Case(rule, question, self.rarity) for question in questions}
        user_votes = self.user_votes(cases)
        alignments = {}
        for question, place in self.vote(cases, paths, user_votes).items():
            case, index = cases[question], place.unit_index
            is_other = index is not None and is_about_something_else(case, index)
            if is_vouched_for(place, user_votes[question]):
                alignments[question] = related(case, place, _never_unrelated)
            else:
                alignments[question] = Alignment(question, votes=place.votes) if is_other else related(case, place)
        return alignments

    def user_votes(self, cases: Mapping[str, Case]) -> dict[str, list[UserVote]]:
        """Return the votes that your functions cast on the `cases`, by question."""
        if not self.functions:
            return {question: [] for question in cases}
        pairs = {question: (case.rule.text, question) for question, case in cases.items()}
        answers = {pair: known for pair in pairs.values() if (known := self._answers.get(pair)) is not None}
        answers |= ask(self._user_functions, (pair for pair in pairs.values() if pair not in answers))
        weights = self.weights
        return {q: cast_votes(cases[q], answers[pair], weights, self.learnt.doubted) for q, pair in pairs.items()}

    def vote(
        self, cases: Mapping[str, Case], paths: Sequence[QuestionPath], user_votes: Mapping[str, Sequence[UserVote]]
    ) -> dict[str, Alignment]:
        """Return the place of each of one rule text's `cases` by vote, given what `user_votes` returned."""
        weights, user_names = self.weights, self._user_names
        votes = {q: [Vote(f.__name__, f(case)) for f in BUILT_IN if f not in NEED_TREE] for q, case in cases.items()}
        is_stated = {question: _is_stated(case, votes[question]) for question, case in cases.items()}
        for question in cases:
            spans = {vote.function: vote.span for vote in user_votes[question]}
            votes[question] += [Vote(name, spans.get(name)) for name in user_names]

        def rank(question: str, counts_all: bool) -> list[Candidate]:
            case, cast = cases[question], votes[question]
            places = candidates(case, cast, weigh(case, cast, user_votes[question], weights, counts_all))
            return places if user_votes[question] else _without_chance_matches(case, places)

        ranked = {question: rank(question, counts_all=True) for question in cases}
        place_in_tree(cases, paths, {question: places[0].span for question, places in ranked.items() if places})
        for question, case in cases.items():
            votes[question] += (later := _dialogue_votes(case, ranked[question]))
            if not is_stated[question] or any(vote.span for vote in later):
                ranked[question] = rank(question, counts_all=is_stated[question])
        chosen = share_out(cases, {question: places for question, places in ranked.items() if places}, paths)
        return {
            q: with_user_details(voted_alignment(case, chosen.get(q), ranked[q], votes[q]), user_votes[q], is_stated[q])
            for q, case in cases.items()
        }

    @property
    def _user_functions(self) -> list[LabelingFunction]:
        return list(map(as_labeling_function, self.functions))

    @property
    def _user_names(self) -> list[str]:
        return [function.name for function in self._user_functions]

    def _fit_trust(self, rules: Sequence[TrainingRule], has_answers: bool) -> Self:
        def align(example: TrainingRule, trust: Trust) -> dict[str, Alignment]:
            return replace(self, learnt=trust).align(example.rule, example.questions, example.paths)

        CombinedLabeler.prepare(self, [(example.rule, example.questions) for example in rules])
        # The same sample whatever is corrected, or one correction could change who is doubted.
        doubted = indiscriminate(self._sure_cases(rules[:SAMPLE_SIZE]), self._user_names) if self.functions else []
        learnt, notes = Trust({}, doubted), []
        if has_answers:
            better, note = learn_trust(rules, Trust(self.weights, doubted), self._user_names, align)
            learnt, notes = better or learnt, [note]
        notes += [
            f"The labeling function {name} is mostly wrong on train, so its vote alone places no question."
            for name in learnt.doubted
        ]
        return replace(self, learnt=learnt, _notes=notes, _answers={})

    def _sure_cases(self, rules: Sequence[TrainingRule]) -> Iterator[tuple[Rule, list[Vote], Correction]]:
        """Your functions' votes on the questions that the built-in ones are sure of, each with their choice."""
        built_in = CombinedLabeler(self.rarity)
        for rule, questions, paths, *_ in rules:
            sure = sure_answers(built_in.propose(rule, questions, paths))
            for question, votes in self.user_votes({q: Case(rule, q, self.rarity) for q in sure}).items():
                yield rule, [Vote(vote.function, vote.span) for vote in votes], sure[question]


def _is_stated(case: Case, built_in_votes: Sequence[Vote]) -> bool:
    """Whether the question's words show that the rule text states its condition at all.

    "Do you own a dog, a cat, a horse or a pet rabbit?" shares only "own" with "you own your home", which is under
    a fifth of its content words.
    """
    cast = {vote.function for vote in built_in_votes if vote.span}
    if not case.content:
        return "edit_distance" in cast
    if names_another_thing(case):
        return False
    weights = {stem: weight for stem, weight in case.weights.items() if stem in case.content}
    known = {*case.rule.stems, *(word.stem for word in case.words if lone_limit(case) and case.is_in_quantity(word))}
    shared = sum(weight for stem, weight in weights.items() if stem in known)
    return bool(cast) and shared >= _LEAST_MATCH * sum(weights.values())


def _without_chance_matches(case: Case, places: list[Candidate]) -> list[Candidate]:
    """Beside a `lone_limit`, a place needs one of the question's content words. "Are you" matches any "you"."""
    if not (limit := lone_limit(case)):
        return places
    return [p for p in places if agree(p.span, limit) or not case.content.isdisjoint(stems(case.rule.words_in(p.span)))]


def _never_unrelated(case: Case, span: Span, unit_index: int) -> Steps:
    steps = steps_between(case, span, unit_index)
    return steps if steps.link else steps._replace(from_whole=SAME, asked_detail=SAME, limits=SAME, stated_detail=SAME)


def is_vouched_for(place: Alignment, user_votes: Sequence[UserVote]) -> bool:
    """Whether a trusted vote of a user's function backs the place. It knows better than the built-in doubts."""
    return any(vote.is_trusted and place.span and agree(vote.span, place.span) for vote in user_votes)


def _dialogue_votes(case: Case, ranked: Sequence[Candidate]) -> list[Vote]:
    """The votes of the functions that read the dialogue. They may settle a disagreement, but never start one."""
    votes = []
    for function in NEED_TREE:
        span = function(case)
        is_contrary = span and len(ranked) == 1 and not agree(span, ranked[0].span)
        votes.append(Vote(function.__name__, None if is_contrary else span))
    return votes
