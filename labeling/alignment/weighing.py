"""Learns how far to trust each labeling function, and checks what it learnt on rule texts that it has not seen."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from labeling.alignment.labelers.base import TrainingRule
from labeling.alignment.records import Alignment, Correction, Vote, main_unit
from labeling.alignment.voting import agree
from labeling.quality.gold import WRONG_LABEL_COST, is_right
from labeling.rule import Rule

LEAST_QUESTIONS, LEAST_RULE_TEXTS = 20, 5
"""With fewer right answers than this, nothing is learnt."""
_FOLDS = 5
_SURE = 0.8
"""The confidence from which the built-in functions' choice stands in for a right answer."""
_LEAST_SURE_QUESTIONS = 10
_SHARPNESS, _PULL, _STEPS = 2.0, 1.0, 200


class Trust(NamedTuple):
    """How far the labeling functions are trusted."""

    weights: Mapping[str, float]
    """By function name."""
    doubted: Collection[str] = ()
    """The users' functions whose vote cannot, by itself, stop the labeller from abstaining."""


Align = Callable[[TrainingRule, Trust], Mapping[str, Alignment]]
"""Aligns a rule text's questions as the labeller would with the given trust."""


class _Example(NamedTuple):
    rule: Rule
    votes: Sequence[Vote]
    answer: Correction


def sure_answers(alignments: Mapping[str, Alignment]) -> dict[str, Correction]:
    """Return the spans of the confident `alignments` as right answers, by question."""
    return {q: Correction([a.span]) for q, a in alignments.items() if a.span and (a.confidence or 0) >= _SURE}


def indiscriminate(marked: Iterable[tuple[Rule, Sequence[Vote], Correction]], names: Collection[str]) -> list[str]:
    """Return those of `names` that vote for a wrong unit on most of the questions, given with their right answers.

    A function for paraphrases, or for a kind of mistake, abstains on most questions, so it is never among them.
    """
    examples = [_Example(*example) for example in marked]
    wrong = Counter(vote.function for e in examples for vote in e.votes if vote.span and not _is_right_vote(e, vote))
    return [name for name in names if len(examples) >= _LEAST_SURE_QUESTIONS and 2 * wrong[name] > len(examples)]


def learn_trust(
    rules: Sequence[TrainingRule], given: Trust, user_names: Collection[str], align: Align
) -> tuple[Trust | None, str]:
    """Return what the `rules`' gold and corrections teach, or None unless it does better held out; and a note on it.

    The rule texts are dealt into folds, and each fold is aligned with what the others teach. That must beat `given`
    on `net` by more than one standard error.
    """
    counts = [len({**rule.gold, **rule.corrections}) for rule in rules]
    source = f"{sum(counts):,} questions of {sum(map(bool, counts)):,} train rule texts"
    if sum(counts) < LEAST_QUESTIONS or sum(map(bool, counts)) < LEAST_RULE_TEXTS:
        least = f"{LEAST_QUESTIONS} of {LEAST_RULE_TEXTS}"
        return None, f"Weights: not learnt. There are right answers for {source}, and it takes {least}."
    before = [align(rule, given) for rule in rules]
    # Corrections are the labeller's mistakes. What it gets right must count too, or its opposite would look best.
    has_corrections = any(rule.corrections for rule in rules)
    answers = [
        {**(sure_answers(aligned) if has_corrections else {}), **rule.gold, **rule.corrections}
        for rule, aligned in zip(rules, before, strict=True)
    ]

    def fit(indices: Iterable[int]) -> Trust:
        examples = [_Example(rules[i].rule, before[i][q].votes, a) for i in indices for q, a in answers[i].items()]
        return Trust(_fit_weights(examples, given.weights), _doubted(examples, user_names, given.doubted))

    order = sorted(range(len(rules)), key=lambda index: not counts[index])
    old_marks, new_marks = [], []
    for fold in range(_FOLDS):
        held_out = order[fold::_FOLDS]
        trust = fit(sorted(set(order) - set(held_out)))
        for index in held_out:
            old_marks += _net_marks(rules[index].rule, before[index], answers[index])
            new_marks += _net_marks(rules[index].rule, align(rules[index], trust), answers[index])
    gains = np.subtract(new_marks, old_marks)
    figures = f"held out, net is {100 * np.mean(new_marks):.1f} with them and {100 * np.mean(old_marks):.1f} without"
    if gains.sum() <= math.sqrt(np.square(gains).sum()):
        return None, f"Weights: learnt from {source}, and not kept, since they are not clearly better: {figures}."
    trust = fit(order)
    weights = ", ".join(f"{name} {weight:g}" for name, weight in trust.weights.items())
    note = f"Weights: learnt from {source}, and kept: {figures}. They are {weights}."
    if any(rule.gold for rule in rules):
        note += " Figures on the --gold file are no longer held out, since the weights were learnt from it."
    return trust, note


def _net_marks(rule: Rule, alignments: Mapping[str, Alignment], answers: Mapping[str, Correction]) -> list[int]:
    marks = {True: 1, None: 0, False: -WRONG_LABEL_COST}
    return [marks[is_right(rule, alignments[question], answer)] for question, answer in answers.items()]


def _is_right_vote(example: _Example, vote: Vote) -> bool:
    right_units = [main_unit(example.rule, span) for span in example.answer.spans]
    return vote.span is not None and main_unit(example.rule, vote.span) in right_units


def _doubted(examples: Sequence[_Example], user_names: Collection[str], already: Collection[str]) -> list[str]:
    """The functions that are more often wrong than right where no built-in function agrees with them."""
    lead = Counter({name: -1 if name in already else 1 for name in user_names})
    for example in examples:
        built_in = [vote.span for vote in example.votes if vote.span and vote.function not in user_names]
        for vote in example.votes:
            if vote.span and vote.function in user_names and not any(agree(vote.span, span) for span in built_in):
                lead[vote.function] += 1 if _is_right_vote(example, vote) else -1
    return [name for name in user_names if lead[name] < 0]


def _fit_weights(examples: Sequence[_Example], given: Mapping[str, float]) -> dict[str, float]:
    """The weights, pulled towards `given`, under which a softmax over the units voted for picks the right one."""
    names, contests = list(given), []
    for example in examples:
        cast = [(main_unit(example.rule, v.span), v) for v in example.votes if v.span and v.function in given]
        units = list(dict.fromkeys(unit for unit, _ in cast))
        voters, right = np.zeros((len(names), len(names))), np.zeros(len(names))
        for unit, vote in cast:
            voters[units.index(unit), names.index(vote.function)] = 1
            right[units.index(unit)] = _is_right_vote(example, vote)
        if 0 < right.sum() < len(units):  # Otherwise no weights would change the outcome.
            contests.append((voters, right))
    if not contests:
        return dict(given)
    voters, right = map(np.array, zip(*contests, strict=True))  # (question, unit, function), (question, unit)
    start, shift = np.array(list(given.values()), float), np.zeros(len(names))
    for _ in range(_STEPS):
        weights = start * np.exp(shift)
        scores = np.where(voters.any(axis=2), _SHARPNESS * voters @ weights, -np.inf)
        errors = _softmax(scores) - _softmax(np.where(right, scores, -np.inf))
        gradient = _SHARPNESS * np.einsum("qu,quf->f", errors, voters) * weights + _PULL * shift
        shift -= 0.05 * gradient / max(1.0, np.abs(gradient).max())
    return {name: float(f"{weight:.2g}") for name, weight in zip(names, start * np.exp(shift), strict=True)}


def _softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
