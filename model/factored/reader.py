"""The factored reader's decisions and their explanations, for a bundle."""

import functools
from collections.abc import Sequence
from pathlib import Path

from labeling.records import DECISIONS, STATES, Utterance
from labeling.rule import Rule
from model.answers import Answer, Logic, UnitState, Verdict, likeliest
from model.factored.combiner import Combiner
from model.factored.cues import Cues
from model.factored.hearing import hear
from model.factored.logic import COMBINATIONS
from model.factored.scenario import ScenarioModel, pair_of
from model.factored.situation import NEUTRAL, Situation
from model.history import HistoryAligner

_ASKED_IN_ORDER = 0.7
"""How surely an open condition is asked before those that follow it in the text."""
_PASSED_OVER = 0.3
"""How much less likely a unit is to be asked about once the dialogue has gone past it."""


class FactoredDecider:
    def __init__(self, folder: Path, device: str, aligner: HistoryAligner) -> None:
        self.scenario, self.combiner = (
            ScenarioModel.load(folder / "scenario", device),
            Combiner.load(folder / "combiner"),
        )
        self.aligner = aligner
        self._blank = functools.lru_cache(10_000)(self._before_dialogue)

    def _before_dialogue(self, rule: Rule, question: str) -> Situation:
        cues = Cues(rule, question, self.aligner.rarity)
        return Situation(cues, self.combiner.logic.believe(cues), [], {})

    def __call__(self, cases: Sequence[tuple[Rule, Utterance]]) -> list[Verdict]:
        heard = [self._blank(rule, u.question)._replace(history=self.aligner(rule, u)) for rule, u in cases]
        pairs = [
            {index: pair_of(u, rule.units[index][:2]) for index in situation.open_units if u.scenario.strip()}
            for (rule, u), situation in zip(cases, heard, strict=True)
        ]
        read = self.scenario.read(pair for own in pairs for pair in own.values())
        situations = []
        for (_, u), situation, own in zip(cases, heard, pairs, strict=True):
            raw = {index: read[pair] for index, pair in own.items()}
            situations.append(situation._replace(readings=hear(self.combiner.hearing, situation.cues, u.scenario, raw)))
        return [
            Verdict(Answer(*likeliest(DECISIONS, decisions), _states(situation), _logic(situation)), _next(situation))
            for situation, decisions in zip(situations, self.combiner.decide(situations), strict=True)
        ]


def _states(situation: Situation) -> list[UnitState]:
    rule = situation.cues.rule
    # Where two turns bear on one unit, the later one speaks.
    turns = {i: (n, turn) for n, turn in enumerate(situation.history, 1) for i in turn.alignment.unit_indices}
    states = []
    for index, (start, end, *_) in enumerate(rule.units):
        source: str | None
        if index in turns:
            number, turn = turns[index]
            state, probability, source = STATES[not turn.truth], turn.alignment.confidence or 0.0, f"turn {number}"
        else:
            state, probability = likeliest(STATES, situation.readings.get(index, NEUTRAL))
            source = None if state == "neutral" else "scenario"
        states.append(UnitState(start, end, rule.text[start:end], state, probability, source))
    return states


def _logic(situation: Situation) -> Logic:
    conditions, combinations, yes = situation.logic
    asked = {turn.alignment.unit_index for turn in situation.history}
    likely = [i for i, p in enumerate(conditions) if p >= min(0.5, max(conditions)) or i in asked]
    return Logic(likely, likeliest(COMBINATIONS, combinations)[0], "yes" if yes >= 0.5 else "no")


def _next(situation: Situation) -> dict[int, float]:
    reached, chances = 1.0, {}
    furthest = max((index for turn in situation.history for index in turn.alignment.unit_indices), default=-1)
    for index, waiting in situation.still_to_ask().items():
        waiting *= _PASSED_OVER if index < furthest else 1.0
        chances[index] = reached * waiting
        reached *= 1 - _ASKED_IN_ORDER * waiting
    return chances
