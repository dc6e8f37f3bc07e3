"""DISCERN's decisions, for a bundle."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from labeling.records import DECISIONS, STATES
from model.answers import UnitState, Verdict, likeliest
from model.examples import Example
from model.protocol import Case, Runtime
from model.readers.discern.decision import DecisionModel


class DiscernDecider:
    """The `discern` reader: one network gives the decision and each unit's state."""

    writes_questions = False

    def __init__(self, model: DecisionModel) -> None:
        self.model = model

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> Self:
        """Return the reader whose network is in `folder`'s decision/."""
        return cls(DecisionModel.load(folder / "decision", runtime.device))

    def decide(self, cases: Sequence[Case]) -> list[Verdict]:
        """Return each case's decision, with its units' states."""
        predicted = self.model.decide([Example(case.utterance, [unit[:2] for unit in case.units]) for case in cases])
        verdicts = []
        for case, (decisions, states) in zip(cases, predicted, strict=True):
            units = [
                UnitState(start, end, case.rule_text[start:end], *likeliest(STATES, probabilities))
                for (start, end, *_), probabilities in zip(case.units, states, strict=True)
            ]
            verdicts.append(Verdict(*likeliest(DECISIONS, decisions), units))
        return verdicts
