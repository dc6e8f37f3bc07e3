"""DISCERN's decisions, for a bundle."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from labeling.records import DECISIONS, STATES, Turn
from model.answers import UnitState, Verdict, likeliest
from model.examples import Example
from model.history import HistoryAligner
from model.protocol import Case, Runtime
from model.readers.discern.decision import DecisionModel


class DiscernDecider:
    """The `discern` reader: one network gives the decision and each unit's state."""

    writes_questions = False

    def __init__(self, model: DecisionModel, aligner: HistoryAligner) -> None:
        self.model, self.aligner = model, aligner

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> Self:
        """Return the reader whose network is in `folder`'s decision/."""
        return cls(DecisionModel.load(folder / "decision", runtime.device), runtime.aligner)

    def decide(self, cases: Sequence[Case]) -> list[Verdict]:
        """Return each case's decision, with its units' states."""
        self.aligner.read_ahead([(case.rule, case.utterance) for case in cases])
        predicted = self.model.decide(list(map(self._example, cases)))
        verdicts = []
        for case, (decisions, states) in zip(cases, predicted, strict=True):
            units = [
                UnitState(start, end, case.rule_text[start:end], *likeliest(STATES, probabilities))
                for (start, end, *_), probabilities in zip(case.units, states, strict=True)
            ]
            verdicts.append(Verdict(*likeliest(DECISIONS, decisions), units))
        return verdicts

    def _example(self, case: Case) -> Example:
        history = [Turn(t.alignment.question, t.answer) for t in self.aligner.settling(case.rule, case.utterance)]
        return Example(case.utterance._replace(history=history), [unit[:2] for unit in case.units])
