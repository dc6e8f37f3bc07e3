"""DISCERN's decisions, for a bundle."""

import functools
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

    def __init__(self, model: DecisionModel, runtime: Runtime) -> None:
        self.model, self.aligner, self.caution = model, runtime.aligner, runtime.caution

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> Self:
        """Return the reader whose network is in `folder`'s decision/."""
        return cls(DecisionModel.load(folder / "decision", runtime.device), runtime)

    def decide(self, cases: Sequence[Case]) -> list[Verdict]:
        """Return each case's decision, with its units' states."""
        self.aligner.read_ahead([(case.rule, case.utterance) for case in cases])
        utterances = [self.aligner.as_seen(case.rule, case.utterance) for case in cases]
        spans = ([unit[:2] for unit in case.units] for case in cases)
        predicted = self.model.decide(list(map(Example, utterances, spans)))
        choose = functools.partial(likeliest, DECISIONS)
        decisions = self.caution.decide(utterances, [one.decisions for one in predicted], choose)
        verdicts = []
        for case, decided, (_, states) in zip(cases, decisions, predicted, strict=True):
            units = [
                UnitState(start, end, case.rule_text[start:end], *likeliest(STATES, probabilities))
                for (start, end, *_), probabilities in zip(case.units, states, strict=True)
            ]
            verdicts.append(Verdict(*decided, units))
        return verdicts
