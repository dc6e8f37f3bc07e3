"""Reads what a scenario says of each condition, with pretrained models and by arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clausewise.networks.text_models import EntailmentModel, SentenceEncoder
from labeling.evidence.facts import facts_in
from labeling.evidence.finding import Claim, Finding
from labeling.evidence.weighing import against_neutral, answer_probabilities, entailment_features, fitted
from labeling.quantities import find_quantities, text_implies
from segmenter.english.person import in_first_person
from segmenter.english.questions import as_sentence, yes_and_no
from segmenter.english.words import content_stems

_LEAST_COSINE = 0.12
_DISPUTES = 0.7
_RIVALS = 4
"""The entailment model reads a fact against this many conditions at most, the closest in meaning."""


@dataclass(frozen=True)
class ScenarioReader:
    """The two models that read a scenario."""

    encoder: SentenceEncoder
    entailment: EntailmentModel

    def read(self, cases: Sequence[tuple[str, Sequence[Claim]]]) -> list[list[Finding]]:
        """Return, for each (scenario, conditions), a `Finding` for each condition. The models read all in batches."""
        facts = [facts_in(scenario) if claims else [] for scenario, claims in cases]
        asked = [(fact, claims) for (_, claims), told in zip(cases, facts, strict=True) for fact in told]
        features = iter(self.features(asked))
        findings = []
        for (_, claims), told in zip(cases, facts, strict=True):
            by_claim: list[list[Finding]] = [[] for _ in claims]
            for fact in told:
                rows = next(features)
                for index, (yes, no, _) in zip(
                    rows, answer_probabilities(list(rows.values()), fitted("scenarios")).tolist(), strict=True
                ):
                    by_claim[index].append(Finding(yes, no, fact).reversed_if(claims[index].negated))
            findings.append([_strongest(candidates) for candidates in by_claim])
        return findings

    def features(self, asked: Sequence[tuple[str, Sequence[Claim]]]) -> list[dict[int, dict[str, float]]]:
        """Return, for each (fact, conditions), the features of the conditions that it may bear on, by index."""
        self.encoder.encode([text for fact, claims in asked for text in (fact, *_both_wordings(claims))])
        cosines = [self._cosines(fact, claims) for fact, claims in asked]
        shortlists = [_shortlist(fact, claims, close) for (fact, claims), close in zip(asked, cosines, strict=True)]
        pairs = [
            [pair for index in shortlist for pair in _pairs(fact, claims[index])]
            for (fact, claims), shortlist in zip(asked, shortlists, strict=True)
        ]
        self.entailment.probabilities([pair for group in pairs for pair in group])
        return [
            _features(fact, claims, close, shortlist, self.entailment.probabilities(group))
            for (fact, claims), close, shortlist, group in zip(asked, cosines, shortlists, pairs, strict=True)
        ]

    def _cosines(self, fact: str, claims: Sequence[Claim]) -> np.ndarray:
        vectors = self.encoder.vectors([fact, *_both_wordings(claims)])
        return (vectors[1:] @ vectors[0]).reshape(len(claims), 2).astype(float)


def _both_wordings(claims: Sequence[Claim]) -> list[str]:
    return [text for claim in claims for text in (yes_and_no(claim.question)[0], in_first_person(claim.quote))]


def _pairs(fact: str, claim: Claim) -> list[tuple[str, str]]:
    yes, no = yes_and_no(claim.question)
    quote = in_first_person(claim.quote)
    return [(fact, yes), (fact, no), (fact, as_sentence(quote))]


def _shortlist(fact: str, claims: Sequence[Claim], cosines: np.ndarray) -> list[int]:
    closeness = cosines.mean(axis=1) + [0.3 * (_by_numbers(fact, claim) is not None) for claim in claims]
    return [int(i) for i in np.argsort(-closeness, kind="stable")[:_RIVALS] if closeness[i] >= _LEAST_COSINE]


def _by_numbers(fact: str, claim: Claim) -> bool | None:
    """The answer to the question that the quantities give, from the rule's own words if they suffice."""
    holds = text_implies(fact, claim.quote)
    return text_implies(fact, claim.question) if holds is None else holds != claim.negated


def _features(
    fact: str, claims: Sequence[Claim], cosines: np.ndarray, shortlist: Sequence[int], probabilities: np.ndarray
) -> dict[int, dict[str, float]]:
    odds = against_neutral(probabilities.reshape(len(shortlist), 3, 3))  # (condition, hypothesis, state)
    entailed, closeness = odds[:, :, 0].max(axis=1, initial=-9), cosines.mean(axis=1)
    dimensions = {quantity.dimension for quantity in find_quantities(fact)}
    rows = {}
    for place, index in enumerate(shortlist):
        claim, (yes, no, quote) = claims[index], odds[place]
        by_numbers = _by_numbers(fact, claim)
        asked_dimensions = {q.dimension for text in (claim.question, claim.quote) for q in find_quantities(text)}
        rival = np.delete(closeness, index).max(initial=0.2)
        # Arithmetic overrules the model, which cannot compare numbers.
        trust = 1.0 if by_numbers is None else 0.0
        rows[index] = {
            "bias": 1.0,
            **entailment_features(trust * yes, trust * no),
            "quote_says_yes": trust * quote[int(claim.negated)],
            "quote_says_no": trust * quote[int(not claim.negated)],
            "entailed": entailed[place],
            "rival_entailed": np.delete(entailed, place).max(initial=-1),
            "numbers_say_yes": 3.0 * (by_numbers is True),
            "numbers_say_no": 3.0 * (by_numbers is False),
            "same_dimension": float(bool(dimensions & asked_dimensions)),
            "lacks_dimension": float(bool(asked_dimensions - dimensions)),
            "question_cosine": 5 * (cosines[index, 0] - 0.4),
            "quote_cosine": 5 * (cosines[index, 1] - 0.4),
            "behind_rival": 5 * min(0.0, closeness[index] - rival),
            "ahead_of_rival": 5 * max(0.0, closeness[index] - rival),
            "shared_words": float(
                np.log1p(len(content_stems(fact) & content_stems(f"{claim.question} {claim.quote}")))
            ),
        }
    return rows


def _strongest(findings: Sequence[Finding]) -> Finding:
    """Of several facts, the surest counts. If two are sure and disagree, the condition stays open."""
    if any(finding.true > _DISPUTES for finding in findings) and any(finding.false > _DISPUTES for finding in findings):
        return Finding()
    return max(findings, key=lambda finding: max(finding.true, finding.false), default=Finding())
