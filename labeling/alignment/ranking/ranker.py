"""Gives each unit of a rule text the probability that a question asks about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from clausewise.answer_file import AnswerFile, recalled
from clausewise.networks.text_models import EntailmentModel, SentenceEncoder
from labeling.alignment.functions.case import Case
from labeling.alignment.ranking.choice import Coefficients, Features, scores, unit_probabilities
from labeling.alignment.ranking.layout_features import layout_features
from labeling.alignment.ranking.meaning_features import (
    Comparison,
    cosines_of,
    entailment_features,
    entailment_pairs,
    vector_features,
)
from labeling.alignment.ranking.word_features import lead_in_units, word_features
from labeling.alignment.records import Alignment, main_unit
from labeling.alignment.relations.parts import stems
from labeling.alignment.statements import UnitText, unit_texts
from labeling.alignment.user_votes import UserVote
from labeling.rule import Rule
from labeling.semantic_models import is_student

ROUNDS = ("words", "vectors", "entailment")
"""Each costs about ten times the one before, and reads only the questions that are still in doubt."""

_LOG_ODDS_OF_A_VOTE = 4.0
"""A trusted vote of weight 1, from a user's function, multiplies the odds of its unit by about 50."""
_SURE, _SURE_FOR_A_STUDENT = 0.97, 0.95
"""A question is read no further once one unit has this probability. A student is chosen for speed."""
_SHORTLIST_SIZE = 3
_LEAST_ON_SHORTLIST = 0.05


@dataclass
class Ranking:
    """What is known so far about which unit one question asks about."""

    case: Case
    voted: Alignment
    """The combined labeller's alignment."""
    texts: Sequence[UnitText]
    features: Features
    probabilities: np.ndarray
    """Of each unit. What they leave of 1 is the probability that the rule text states no such condition."""
    user_votes: Sequence[UserVote] = ()
    """The heaviest first."""
    pairs_read: Sequence[tuple[str, str]] = ()
    """What the entailment round read, if the question came so far."""

    @classmethod
    def start(cls, rule: Rule, cases: Sequence[Case], voted: Sequence[Alignment]) -> list[Self]:
        """Return a ranking, with no round read yet, for each of the `cases` of a rule that has units."""
        texts = unit_texts(rule)
        layout, count = layout_features(rule, texts), len(texts)
        return [
            cls(case, alignment, texts, layout | word_features(case, alignment), np.zeros(count))
            for case, alignment in zip(cases, voted, strict=True)
        ]

    @property
    def shortlist(self) -> list[int]:
        """The indices of the few likeliest units, best first."""
        best = np.argsort(-self.probabilities, kind="stable")[:_SHORTLIST_SIZE]
        return [int(index) for index in best if self.probabilities[index] > _LEAST_ON_SHORTLIST]

    def score(self, round_name: str, coefficients: Coefficients) -> None:
        """Set the probabilities from the features of a round and of those before it."""
        trusted, doubted = np.zeros((2, len(self.texts)))
        for vote in self.user_votes:
            if (unit_index := main_unit(self.case.rule, vote.span)) is not None:
                (trusted if vote.is_trusted else doubted)[unit_index] += vote.weight
        unit_scores = scores(self.features, coefficients[round_name]) + _LOG_ODDS_OF_A_VOTE * trusted
        probabilities = unit_probabilities(unit_scores)
        if doubted.any():  # Such a vote helps to choose among the units, but takes nothing from "no unit".
            probabilities = probabilities.sum() * softmax(unit_scores + doubted)
        self.probabilities = probabilities if self.user_votes else self._with_lead_in_given_up(probabilities)

    def _with_lead_in_given_up(self, probabilities: np.ndarray) -> np.ndarray:
        """A question that names one item of a list is about that item, however much of the lead-in it repeats."""
        named = np.flatnonzero(self.features["named_item"])
        if len(named) == 1:
            rule, item = self.case.rule, int(named[0])
            lead_in = lead_in_units(rule, item)
            if stems(rule.unit_words[item]) - {word.stem for index in lead_in for word in rule.unit_words[index]}:
                probabilities[item] += probabilities[lead_in].sum()
                probabilities[lead_in] = 0
        return probabilities


@dataclass(frozen=True)
class Ranker:
    """The two models that read meaning."""

    encoder: SentenceEncoder
    entailment: EntailmentModel
    readings: AnswerFile | None = None
    """Keeps what these two have read, for later runs."""

    def read_pairs(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """As `EntailmentModel.probabilities`."""
        rows = recalled(self.readings, pairs, lambda unread: self.entailment.probabilities(unread).tolist())
        return np.array(rows, np.float32).reshape(-1, 3)

    def is_in_doubt(self, ranking: Ranking) -> bool:
        """Return whether another round is worth its time."""
        return bool(ranking.probabilities.max() < (_SURE_FOR_A_STUDENT if is_student(self.entailment.name) else _SURE))

    def rank(self, rankings: Sequence[Ranking], coefficients: Coefficients) -> None:
        """Take each ranking through the rounds, until it is no longer in doubt."""
        for round_name in ROUNDS:
            rankings = [ranking for ranking in rankings if self.is_in_doubt(ranking)]
            self.add_features(round_name, rankings)
            for ranking in rankings:
                ranking.score(round_name, coefficients)

    def add_features(self, round_name: str, rankings: Sequence[Ranking]) -> None:
        """Add a round's features to each ranking. The model reads all their texts at once, which fills its batches."""
        if round_name == "vectors":
            comparisons = [Comparison.of(r.case, r.texts) for r in rankings]
            for r, cosines in zip(rankings, recalled(self.readings, comparisons, self._compare), strict=True):
                r.features |= vector_features(r.case, cosines)
        elif round_name == "entailment":
            for r in rankings:
                r.pairs_read = [pair for i in r.shortlist for pair in entailment_pairs(r.case.question, r.texts[i])]
            self.read_pairs([pair for r in rankings for pair in r.pairs_read])
            for r in rankings:
                r.features |= entailment_features(r.case.question, r.texts, r.shortlist, self.read_pairs)

    def _compare(self, comparisons: list[Comparison]) -> list[dict[str, list[Any]]]:
        self.encoder.encode([text for comparison in comparisons for text in comparison.texts_to_encode])
        return [cosines_of(comparison, self.encoder) for comparison in comparisons]
