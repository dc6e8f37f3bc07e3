"""The factored reader's decisions and their explanations, for a bundle."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

from clausewise.networks.deferred import Deferred
from labeling.records import STATES
from labeling.rule import Rule
from labeling.rulebook.logic import COMBINATIONS, Logic
from model.answers import UnitState, Verdict, likeliest
from model.certainty import of_reply
from model.history import HistoryAligner
from model.protocol import Case, Runtime
from model.readers.factored.calibration import calibrate
from model.readers.factored.combiner import Combiner
from model.readers.factored.cues import Cues
from model.readers.factored.dialogue_state import DialogueState
from model.readers.factored.limits import limit_claims, with_limits
from model.readers.factored.scenario import ScenarioModel, finding_of, pair_of


class FactoredDecider:
    """The `factored` reader. It reads the history, the scenario and the rule's logic apart, then combines them."""

    writes_questions = False

    def __init__(self, scenario_model: Callable[[], ScenarioModel], combiner: Combiner, runtime: Runtime) -> None:
        self.scenario_model, self.combiner = scenario_model, combiner
        self.aligner, self.evidence, self.caution = runtime.aligner, runtime.evidence, runtime.caution
        self._initial_state = functools.lru_cache(10_000)(self._state_before_dialogue)

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> Self:
        """Return the reader whose models are in `folder`'s scenario/ and combiner/."""
        scenario_model = Deferred(ScenarioModel.load, folder / "scenario", "scenario model", runtime.device)
        return cls(scenario_model, Combiner.load(folder / "combiner"), runtime)

    def decide(self, cases: Sequence[Case]) -> list[Verdict]:
        """Return each case's decision, with its units' states, the rule's logic and the units to ask about next."""
        self.aligner.read_ahead([(case.rule, case.utterance) for case in cases])
        states = self._with_scenarios(cases, [self._state_after_history(case) for case in cases])
        states = with_limits(self.evidence, [(state, case.scenario) for state, case in zip(states, cases, strict=True)])
        utterances = [self.aligner.as_seen(case.rule, case.utterance) for case in cases]
        decisions = self.caution.decide(utterances, self.combiner.probabilities(states), self.combiner.choose)
        return [
            Verdict(
                *decided,
                _unit_states(case, state, self.aligner),
                _logic(state),
                next_units=self.combiner.next_units(state),
            )
            for case, state, decided in zip(cases, states, decisions, strict=True)
        ]

    def _state_before_dialogue(self, rule: Rule, question: str) -> DialogueState:
        cues = Cues(rule, question, self.aligner.rarity)
        return DialogueState(cues, self.combiner.logic.predict(cues), [], {})

    def _state_after_history(self, case: Case) -> DialogueState:
        history = self.aligner.settling(case.rule, case.utterance)
        return self._initial_state(case.rule, case.question)._replace(history=history)

    def _with_scenarios(self, cases: Sequence[Case], states: Sequence[DialogueState]) -> list[DialogueState]:
        least = self.combiner.least_condition
        pairs_by_case = [
            {i: pair_of(case.utterance, case.units[i][:2]) for i in state.units_to_read(least) if case.scenario.strip()}
            for case, state in zip(cases, states, strict=True)
        ]
        all_pairs = [
            pairs[index]
            for case, state, pairs in zip(cases, states, pairs_by_case, strict=True)
            for limits in [limit_claims(self.evidence, case.scenario, state.cues, pairs)]
            for index in pairs
            if index not in limits
        ]
        pair_scores = self.scenario_model().score(all_pairs, self.evidence.encoder) if all_pairs else {}
        scored_states = []
        for case, state, pairs in zip(cases, states, pairs_by_case, strict=True):
            raw = {index: finding_of(pair_scores, pair) for index, pair in pairs.items()}
            findings = calibrate(self.combiner.calibrator, state.cues, case.scenario, raw)
            scored_states.append(state._replace(findings=findings))
        return scored_states


def _unit_states(case: Case, state: DialogueState, aligner: HistoryAligner) -> list[UnitState]:
    rule = state.cues.rule
    # Where two turns bear on one unit, the later one counts.
    turns = {index: turn for turn in aligner(rule, case.utterance) for index in turn.alignment.unit_indices}
    as_said = {(said.question, said.reply.holds): said for said in case.turns}
    unit_states = []
    for index, (start, end, *_) in enumerate(rule.units):
        unit, finding = (start, end, rule.text[start:end]), state.finding(index)
        if index in turns:
            turn = turns[index]
            said = as_said[turn.alignment.question, turn.answer]
            probability = (turn.alignment.confidence or 0.0) * of_reply(said.reply)
            unit_states.append(UnitState(*unit, STATES[not turn.truth], probability, f"turn {said.number}", said.words))
        elif finding.state == "neutral":
            unit_states.append(UnitState(*unit, finding.state, finding.probability))
        else:
            unit_states.append(UnitState(*unit, finding.state, finding.probability, "scenario", finding.words))
    return unit_states


def _logic(state: DialogueState) -> Logic:
    conditions, combinations, yes = state.logic
    asked_units = {turn.alignment.unit_index for turn in state.history}
    threshold = min(0.5, max(conditions, default=0.5))
    likely_conditions = [i for i, probability in enumerate(conditions) if probability >= threshold or i in asked_units]
    return Logic(likely_conditions, likeliest(COMBINATIONS, combinations)[0], "yes" if yes >= 0.5 else "no")
