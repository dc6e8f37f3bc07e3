"""What an entailment model adds to a draft: which sentences matter and which way, and whether the text agrees."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import expit

from clausewise.networks.text_models import EntailmentModel, PairEncoder
from labeling.evidence.judge import is_fitted_to
from labeling.rulebook.drafting.outcomes import UNRELATED, bearing, subject_stems
from labeling.rulebook.drafting.weights import stored_weights
from labeling.rulebook.logic import deciding, still_open, verdict
from labeling.rulebook.rules import BookRule
from segmenter.english.cleaning import plain_copy
from segmenter.english.person import in_first_person
from segmenter.english.questions import as_sentence, question_statement, yes_and_no

_SURE = 0.9
_ON_SUBJECT = 0.85
"""The relevance of an outcome that entails Yes."""
_MOST_CHARACTERS = 1_600
"""About as much as the model reads at once. It has no opinion on more."""


@dataclass(frozen=True)
class SecondReading:
    """Reads a rule text with the entailment `model`."""

    model: EntailmentModel
    head: Mapping[str, Any] | None = None
    """Reads from the model's inner state whether a sentence sets a condition. It suits only the one model."""

    @classmethod
    def of(cls, name: str, device: str = "auto") -> Self:
        """Return the reading of the model `name`, with the stored head if it was fitted to that model."""
        head = stored_weights()["head"]
        return cls(
            EntailmentModel.shared(name, device), head if is_fitted_to(PairEncoder.shared(name, device), head) else None
        )

    def states(self, sentences: Sequence[str], question: str) -> np.ndarray:
        """Return what the `head` reads of each sentence."""
        pairs = [(sentence[:_MOST_CHARACTERS], _yes(question)) for sentence in sentences]
        return np.array(
            [pair.state for pair in PairEncoder.shared(self.model.name, self.model.device).encode(pairs)], float
        )

    def matters(self, sentences: Sequence[str], question: str) -> list[float]:
        """Return the probability that each sentence sets a condition on the answer, or with no `head`, nothing."""
        if not (self.head and sentences):
            return []
        return expit(self.states(sentences, question) @ self.head["state"] + self.head["bias"]).tolist()

    def bearing(self, outcome: str, question: str) -> tuple[bool, float]:
        """As `outcomes.bearing`. It often takes unrelated things to contradict, so that gives only the direction."""
        is_yes, relevance = bearing(outcome, question)
        if relevance < UNRELATED or len(subject_stems(outcome)) < 2:
            return is_yes, relevance
        stated, asked = in_first_person(as_sentence(outcome.strip(" ,:").removeprefix("only "))), _yes(question)
        (entailed, contradicted, _), (follows, excludes, _) = self.model.probabilities(
            [(stated, asked), (asked, stated)]
        )
        if max(entailed, follows) >= _SURE > contradicted:
            return True, max(relevance, _ON_SUBJECT)
        return is_yes and min(contradicted, excludes) < _SURE, relevance

    def answers(self, texts: Sequence[str], question: str) -> list[float]:
        """Return how far each text by itself says Yes, from 1 to -1 for No."""
        pairs = {
            text: (in_first_person(plain_copy(text).text), _yes(question))
            for text in texts
            if len(text) <= _MOST_CHARACTERS
        }
        found = dict(zip(pairs, self.model.probabilities(list(pairs.values())).tolist(), strict=True))
        return [found[text][0] - found[text][1] if text in found else 0.0 for text in texts]

    def agreement(self, rule: BookRule) -> float:
        """State a case that the logic grants and one that it refuses. Return how far the text agrees, from 1 to -1."""
        granted, refused = (f"{rule.rule_text}\n{_case(rule, wanted)}" for wanted in (True, False))
        for_granted, for_refused = self.answers([granted, refused], rule.question)
        return (for_granted - for_refused) / 2


def _yes(question: str) -> str:
    """Without what the person tells of themselves first."""
    return question_statement(re.split(r"(?<=[.!]) (?=[A-Z].*\?)", question)[-1])


def _case(rule: BookRule, wanted: bool) -> str:
    """The fewest answers that give the `wanted` verdict, as the person would tell them."""
    known: dict[str, bool] = {}
    while waiting := still_open(rule.logic, known):
        known[waiting[0]] = verdict(rule.logic, known | {waiting[0]: True}) in (wanted, None)
    told = [(rule.condition(name), known[name]) for name in deciding(rule.logic, known)]
    return " ".join(yes_and_no(condition.question)[holds == condition.negated] for condition, holds in told)
