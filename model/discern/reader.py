"""DISCERN's decisions, for a bundle."""

from collections.abc import Sequence
from pathlib import Path

from labeling.records import DECISIONS, STATES, Utterance
from labeling.rule import Rule
from model.answers import Answer, UnitState, Verdict, likeliest
from model.discern.decision import DecisionModel
from model.examples import Example


class DiscernDecider:
    def __init__(self, folder: Path, device: str) -> None:
        self.model = DecisionModel.load(folder / "decision", device)

    def __call__(self, cases: Sequence[tuple[Rule, Utterance]]) -> list[Verdict]:
        decided = self.model.decide([Example(u, [unit[:2] for unit in rule.units]) for rule, u in cases])
        verdicts = []
        for (rule, _), (decisions, states) in zip(cases, decided, strict=True):
            units = [
                UnitState(start, end, rule.text[start:end], *likeliest(STATES, own))
                for (start, end, *_), own in zip(rule.units, states, strict=True)
            ]
            verdicts.append(Verdict(Answer(*likeliest(DECISIONS, decisions), units)))
        return verdicts
