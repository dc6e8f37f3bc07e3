"""Weighs the votes on each pair of a scenario and a unit into a label."""

import functools
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from clausewise.answer_file import AnswerFile
from labeling.alignment.functions.user import LabelingFunction
from labeling.evidence.finding import MOST_INFERRED
from labeling.evidence.reader import EvidenceReader
from labeling.records import STATES
from labeling.scenario.cases import ScenarioCase
from labeling.scenario.records import ScenarioLabel, ScenarioVote
from labeling.scenario.votes import FITTED, Findings, closest_fact, restated
from labeling.semantic_models import SCENARIO_WEIGHTS_FILE

LEAST_PROBABILITY = {"entailment": 0.72, "contradiction": 0.72, "neutral": 0.8}
_PER_WEIGHT = 4.0
"""The log-odds that a vote of weight 1 adds to its state, about as the built-in ones do."""
GIVEN_WEIGHTS = {restated.__name__: 1.5}
_SMALL = 0.02


@dataclass(frozen=True)
class ScenarioLabeler:
    """The built-in votes, with those of your `functions` about scenarios. `readings` keeps what `evidence` finds."""

    evidence: EvidenceReader
    functions: Sequence[LabelingFunction] = ()
    readings: AnswerFile | None = None

    def label(self, cases: Sequence[ScenarioCase]) -> list[list[ScenarioLabel]]:
        """Return, for each case, a label for each unit of its rule text."""
        weights = _fitted()["with models" if self.evidence.has_models else "without models"]
        given = GIVEN_WEIGHTS | {f.name: f.weight for f in self.functions}
        found = self.findings(cases)
        return [
            [weigh(votes, weights, given, _words(case, findings, index)) for index, votes in enumerate(by_unit)]
            for case, findings, by_unit in zip(cases, found, self.votes(cases, found), strict=True)
        ]

    def findings(self, cases: Sequence[ScenarioCase]) -> list[Findings]:
        """Return what the evidence reader makes of each case's conditions. With no models, it may say nothing."""
        asked = [(case.scenario, [unit.claim for unit in case.claims.values()]) for case in cases]
        return [
            {
                index: unit.of_unit(finding)
                for (index, unit), finding in zip(case.claims.items(), found, strict=True)
                if self.evidence.has_models or any(finding[:2])
            }
            for case, found in zip(cases, self.evidence.leanings(asked, self.readings), strict=True)
        ]

    def votes(self, cases: Sequence[ScenarioCase], found: Sequence[Findings]) -> Iterator[list[list[ScenarioVote]]]:
        """Yield, for each case, the votes on each unit."""
        pairs = list(dict.fromkeys(pair for case in cases for pair in _pairs(case).values()))
        answers = {f.name: dict(zip(pairs, f.states(pairs), strict=True)) for f in self.functions}
        for case, findings in zip(cases, found, strict=True):
            by_unit: list[list[ScenarioVote]] = [[] for _ in case.rule.units]
            for function in (*FITTED, restated):
                for index, (true, false) in function(case, findings).items():
                    by_unit[index].append(ScenarioVote(function.__name__, round(true, 3), round(false, 3)))
            for name, states in answers.items():
                for index, pair in _pairs(case).items():
                    if state := states[pair]:
                        by_unit[index].append(ScenarioVote(name, *(float(state == side) for side in STATES[:2])))
            yield by_unit


def features(votes: Sequence[ScenarioVote]) -> list[dict[str, float]]:
    """Return what speaks for each of `STATES`. Entailment and contradiction share their weights."""
    true: dict[str, float] = {"settled": 1.0}
    false, neither = true.copy(), {}
    for name, entailment, contradiction in votes:
        for row, own, other in ((true, entailment, contradiction), (false, contradiction, entailment)):
            row |= {f"{name} for": own, f"{name} leans": _log_scaled(own), f"{name} against": _log_scaled(other)}
        neither[f"{name} open"] = max(0.0, 1 - entailment - contradiction)
    return [true, false, neither]


def weigh(
    votes: Sequence[ScenarioVote], weights: Mapping[str, float], given: Mapping[str, float], words: str | None
) -> ScenarioLabel:
    """Return the label that the votes give, under the fitted `weights` and the weights `given` to other functions."""
    scores = [sum(weights.get(name, 0) * value for name, value in row.items()) for row in features(votes)]
    for name, true, false in (vote for vote in votes if vote.function in given):
        for place, share in enumerate((true, false, 1 - true - false)):
            scores[place] += _PER_WEIGHT * given[name] * share
    best = scores.index(max(scores))
    probability = min(MOST_INFERRED, 1 / sum(math.exp(score - scores[best]) for score in scores))
    is_sure = probability >= LEAST_PROBABILITY[STATES[best]] and bool(votes)
    state = STATES[best] if is_sure else None
    return ScenarioLabel(state, STATES[best], round(probability, 3), words, votes)


def _log_scaled(probability: float) -> float:
    """From 0 to 1. It tells a faint leaning from none, which the probability itself hardly does."""
    return math.log1p(probability / _SMALL) / math.log1p(1 / _SMALL)


def _pairs(case: ScenarioCase) -> dict[int, tuple[str, str]]:
    return {index: (case.scenario, case.rule.text[unit.start : unit.end]) for index, unit in enumerate(case.rule.units)}


def _words(case: ScenarioCase, found: Findings, index: int) -> str | None:
    if index in found and found[index].open < 1 - _SMALL:
        return found[index].words
    closest = closest_fact(case, index) if index in case.claims else None
    return closest[1] if closest else None


@functools.cache
def _fitted() -> dict[str, dict[str, float]]:
    return json.loads(SCENARIO_WEIGHTS_FILE.read_bytes())
