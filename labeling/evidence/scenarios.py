"""Reads what a scenario says of each condition: its values by arithmetic, and its sentences with a model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clausewise.networks.text_models import SentenceEncoder
from labeling.evidence.arithmetic.calculation import Check
from labeling.evidence.facts import facts_of, sentences_in
from labeling.evidence.finding import Claim, Finding
from labeling.evidence.judge import Judge, Statement
from labeling.evidence.numbers import by_numbers, claim_calculations
from labeling.quantities import find_quantities
from labeling.records import Reading
from segmenter.english.person import in_first_person
from segmenter.english.questions import yes_and_no
from segmenter.english.words import content_stems

_STANDS = 0.2
"""A sentence's answer stands if it is still this likely once the sentences around it are read too."""
_BEFORE, _AFTER = 1, 2
_LEAST_COSINE, _FARTHEST_BEHIND = 0.1, 0.3
CLOSE = 0.25
"""The least cosine for a small model, which does not weigh how close the two texts are."""
_RIVALS = 4
"""The judge reads a fact against this many conditions at most, the closest in meaning."""

Case = tuple[str, Sequence[Claim]]


class Candidate(NamedTuple):
    """A sentence that may bear on the condition with this index."""

    condition: int
    statement: Statement
    surroundings: str
    """The sentence with its neighbours, which may take it back or show whom it is about."""


@dataclass(frozen=True)
class ScenarioReader:
    """The `encoder` finds the conditions that a sentence may bear on, and the `judge` says whether it does."""

    encoder: SentenceEncoder
    judge: Judge
    is_small: bool = False
    """Whether the judge is a student, which is shown only what is `CLOSE`."""

    def read(self, cases: Sequence[Case]) -> list[list[Finding]]:
        """Return, for each (scenario, conditions), a `Finding` for each condition, however unsure it is.

        Of several sentences, each way counts the surest. The models read all the cases in batches.
        """
        findings = self._by_numbers(cases)
        texts = [text for case in cases for text in _texts_to_encode(*case)]
        self.encoder.encode(texts)
        least = CLOSE if self.is_small else _LEAST_COSINE
        candidates = [
            (number, candidate)
            for number, case in enumerate(cases)
            for candidate in candidates_in(*case, self.encoder, least)
            if findings[number][candidate.condition].reading == Reading.NOT_UNDERSTOOD
        ]
        said = defaultdict(list)
        for (number, candidate), finding in zip(candidates, self._standing([c for _, c in candidates]), strict=True):
            said[number, candidate.condition].append(finding)
        for (number, index), rivals in said.items():
            findings[number][index] = _surest(rivals)
        return [
            [finding.reversed_if(claim.negated) for finding, claim in zip(found, claims, strict=True)]
            for found, (_, claims) in zip(findings, cases, strict=True)
        ]

    def judge_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[Finding]:
        """Return what the judge alone makes of each (fact, statement). Both are in the first person."""
        cosines = [float(np.dot(*self.encoder.vectors(pair))) for pair in pairs]
        return self.judge.findings(
            [
                Statement("fact", fact, said, _cues(fact, Claim(said, "", False), cosine, cosine))
                for (fact, said), cosine in zip(pairs, cosines, strict=True)
            ]
        )

    def _by_numbers(self, cases: Sequence[Case]) -> list[list[Finding]]:
        calculations = [[claim_calculations(scenario, claim) for claim in claims] for scenario, claims in cases]
        checks = [check for case in calculations for found in case for one in found for check in one.checks]
        judged = self.judge.findings(list(map(value_statement, checks)))
        asserted = {check: finding.true for check, finding in zip(checks, judged, strict=True)}
        return [[by_numbers(found, asserted) for found in case] for case in calculations]

    def _standing(self, candidates: Sequence[Candidate]) -> list[Finding]:
        """What each sentence says. Where its surroundings undo that, it is open."""
        findings = self.judge.findings([candidate.statement for candidate in candidates])
        settling = [index for index, finding in enumerate(findings) if finding.holds is not None]
        wider = [candidates[index].statement._replace(premise=candidates[index].surroundings) for index in settling]
        for index, whole in zip(settling, self.judge.findings(wider), strict=True):
            if (whole.true if findings[index].holds else whole.false) < _STANDS:
                findings[index] = Finding()
        return findings


def value_statement(check: Check) -> Statement:
    """Return a check on one of a scenario's values as the judge reads it."""
    return Statement("value", *check, {"is_reply": 0.0})


def candidates_in(
    scenario: str, claims: Sequence[Claim], encoder: SentenceEncoder, least: float = _LEAST_COSINE
) -> Iterator[Candidate]:
    """Yield each sentence with the conditions that one of its facts is close to, by a cosine of `least` or more.

    The judge cannot compare numbers, so a sentence with a value for a condition's limit is left to arithmetic.
    """
    sentences = sentences_in(scenario) if claims else []
    for position, sentence in enumerate(sentences):
        surroundings = " ".join(sentences[max(0, position - _BEFORE) : position + 1 + _AFTER])
        # A fact is judged within its sentence, where an "if" or "he says" may govern it.
        ranked = [pair for fact in facts_of(sentence) for pair in _shortlist(fact, claims, encoder, least)]
        for index, cues in dict(sorted(ranked, key=lambda pair: pair[1]["closeness"])).items():
            if not claim_calculations(sentence, claims[index]):
                statement = Statement("fact", sentence, yes_and_no(claims[index].question)[0], cues)
                yield Candidate(index, statement, surroundings)


def _shortlist(
    fact: str, claims: Sequence[Claim], encoder: SentenceEncoder, least: float
) -> Iterator[tuple[int, dict[str, float]]]:
    """The index and the cues of the conditions that are closest to a fact."""
    vectors = encoder.vectors([fact, *_both_wordings(claims)])
    closeness = (vectors[1:] @ vectors[0]).reshape(len(claims), 2).astype(float).mean(axis=1)
    for index in np.argsort(-closeness, kind="stable")[:_RIVALS].tolist():
        if closeness[index] >= max(least, closeness.max() - _FARTHEST_BEHIND):
            yield index, _cues(fact, claims[index], closeness[index], closeness.max())


def _cues(fact: str, claim: Claim, closeness: float, closest: float) -> dict[str, float]:
    shared = content_stems(fact) & content_stems(f"{claim.question} {claim.quote}")
    return {
        "closeness": 5 * (closeness - 0.4),
        "behind_rival": 5 * (closest - closeness),
        "shared_words": float(np.log1p(len(shared))),
        "has_limit": float(bool(find_quantities(claim.question))),
    }


def _texts_to_encode(scenario: str, claims: Sequence[Claim]) -> list[str]:
    facts = [fact for sentence in sentences_in(scenario) for fact in facts_of(sentence)]
    return facts + _both_wordings(claims) if facts and claims else []


def _both_wordings(claims: Sequence[Claim]) -> list[str]:
    return [text for claim in claims for text in (yes_and_no(claim.question)[0], in_first_person(claim.quote))]


def _surest(findings: Sequence[Finding]) -> Finding:
    words = max(findings, key=lambda finding: max(finding.true, finding.false)).words
    return Finding(max(finding.true for finding in findings), max(finding.false for finding in findings), words)
