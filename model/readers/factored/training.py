"""Trains the logic model and the combiner.

The combiner must learn from inputs as uncertain as those it will meet. So each rule's logic comes from a model that
never saw its source page, each scenario's scores likewise, and the history is aligned as at inference.
"""

import dataclasses
import functools
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from labeling.alignment.records import main_unit
from labeling.records import DECISIONS, STATES
from labeling.rule import Rule
from labeling.rulebook.logic import Logic
from model.examples import SCENARIO_SHARE, Example, split_tuning
from model.history import HistoryAligner
from model.readers.factored.boosting import Classifier
from model.readers.factored.calibration import calibrate, calibration_features
from model.readers.factored.combiner import Combiner
from model.readers.factored.combiner_settings import CombinerSettings
from model.readers.factored.cues import Cues
from model.readers.factored.dialogue_state import DialogueState, decision_features
from model.readers.factored.folds import folds_by_tree
from model.readers.factored.logic import LogicModel
from model.readers.factored.next_unit import next_unit_features
from model.readers.factored.pair_windows import Pair
from model.readers.factored.scenario import finding_of, pair_of
from segmenter.cutting import units_from_offsets
from segmenter.units import Span, rule_id

Trees = Mapping[tuple[str, str], Logic]
"""By `rule_id` and `tree_id`."""
PairScores = Mapping[Pair, Sequence[float]]
"""The scenario model's probability of each of `STATES`, by (scenario, unit)."""

Item = TypeVar("Item")

_LEAST_OF_EACH_STATE = 10
_SETTLING_SHARE = 0.5
"""The share of scenarios that are assumed to settle a condition."""


class LabeledState(NamedTuple):
    """A training example, and the dialogue state that the reader would have reached on it."""

    example: Example
    state: DialogueState
    scenario_kind: str
    """`absent`; `idle`, for a scenario that settles no unit; or `settling`."""


class CombinerTrainer:
    """Fits the combiner's parts, from each tree's labelled logic and the scenario model's out-of-fold scores."""

    def __init__(
        self, aligner: HistoryAligner, trees: Trees, pair_scores: PairScores, settings: CombinerSettings, seed: int
    ) -> None:
        self.aligner, self.trees, self.pair_scores = aligner, trees, pair_scores
        self.settings, self.seed = settings, seed
        self._rule = functools.cache(lambda text, units: Rule(text, units_from_offsets(text, units)))
        self._cues = functools.cache(lambda rule, question: Cues(rule, question, aligner.rarity))

    def cues(self, example: Example) -> Cues:
        """Return the cues of the example's rule text and question."""
        units: tuple[Span, ...] = tuple(example.units)
        return self._cues(self._rule(example.utterance.rule_text, units), example.utterance.question)

    def fit_logic(self, examples: Sequence[Example]) -> LogicModel:
        """Return a logic model fitted on the examples' dialogue trees, each counted once."""
        relevant = (e for e in examples if e.utterance.decision != "irrelevant" and not e.augmentation)
        trees = {(rule_id(e.utterance.rule_text), e.utterance.tree_id): e for e in relevant}
        return LogicModel.fit([(self.cues(e), self.trees[key]) for key, e in trees.items()], self.settings, self.seed)

    def states(self, examples: Sequence[Example], logic: LogicModel) -> list[LabeledState]:
        """Return each example's dialogue state under `logic`. Its scenario scores are not yet calibrated."""
        predict_logic, labeled_states = functools.cache(logic.predict), []
        for example in examples:
            utterance, cues = example.utterance, self.cues(example)
            state = DialogueState(cues, predict_logic(cues), self.aligner.settling(cues.rule, utterance), {})
            if utterance.scenario:
                read = state.units_to_read(self.settings.least_condition)
                pairs = {index: pair_of(utterance, example.units[index]) for index in read}
                scores = {index: finding_of(self.pair_scores, pair) for index, pair in pairs.items()}
                state = state._replace(findings=scores)
            is_settling = example.settled_by_scenario - example.settled_by_history
            kind = "settling" if is_settling else "idle" if utterance.scenario else "absent"
            labeled_states.append(LabeledState(example, state, kind))
        return labeled_states

    def fit_calibrator(self, labeled_states: Sequence[LabeledState]) -> Classifier:
        """Return the calibrator of scenario scores, which is untrained if an entailment state has too few labels.

        It learns from conditions alone, since the logic model says which units those are.
        """
        rows, labels = [], []
        for example, state, _ in labeled_states:
            if example.augmentation:
                continue
            utterance = example.utterance
            conditions = self.trees[rule_id(utterance.rule_text), utterance.tree_id].conditions
            unit_features = calibration_features(state.cues, utterance.scenario, state.findings)
            for index, row in zip(state.findings, unit_features, strict=True):
                if index in conditions and example.entailment[index]:
                    rows.append(row)
                    labels.append(STATES.index(example.entailment[index]))
        is_enough = all(labels.count(label) >= _LEAST_OF_EACH_STATE for label in range(len(STATES)))
        return Classifier.fit(
            rows if is_enough else [], labels, len(STATES), self.settings.rounds // 2, self.settings, self.seed
        )

    def cross_fitted(self, examples: Sequence[Example]) -> tuple[list[LabeledState], Classifier]:
        """Return each example's state from models that never saw its page, and a calibrator fitted on them all."""
        fold_of, folds = folds_by_tree(examples, self.settings.folds), range(self.settings.folds)
        parts = [[example for example in examples if fold_of[example.utterance.tree_id] == fold] for fold in folds]
        uncalibrated = [self.states(parts[fold], self.fit_logic(_without(parts, fold))) for fold in folds]
        labeled_states = []
        for fold in folds:
            labeled_states += _calibrated(uncalibrated[fold], self.fit_calibrator(_without(uncalibrated, fold)))
        return labeled_states, self.fit_calibrator(_without(uncalibrated, None))

    def fit_decision(self, labeled_states: Sequence[LabeledState]) -> Classifier:
        """Return the decision classifier, fitted on these states and on simulated ones made from them."""
        labeled_states = [labeled for labeled in labeled_states if not _rests_on_unseen_turn(labeled)]
        simulated = _simulate_scenarios(labeled_states, self.settings.simulations, self.settings, self.seed)
        training = [*labeled_states, *simulated]
        shares = {
            "absent": 1 - SCENARIO_SHARE,
            "idle": SCENARIO_SHARE * (1 - _SETTLING_SHARE),
            "settling": SCENARIO_SHARE * _SETTLING_SHARE,
        }
        groups = [(labeled.scenario_kind, index < len(labeled_states)) for index, labeled in enumerate(training)]
        sizes = {group: groups.count(group) for group in set(groups)}
        # Real and simulated scenarios count alike, however many there are of each.
        weights = [
            len(training) * shares[kind] / sizes[kind, is_real] / (1 + ((kind, not is_real) in sizes))
            for kind, is_real in groups
        ]
        rows = [decision_features(labeled.state) for labeled in training]
        labels = [DECISIONS.index(labeled.example.utterance.decision) for labeled in training]
        settings = dataclasses.replace(self.settings, leaves=self.settings.decision_leaves)
        return Classifier.fit(rows, labels, len(DECISIONS), settings.rounds, settings, self.seed, weights)

    def fit_next_unit(self, labeled_states: Sequence[LabeledState]) -> Classifier:
        """Return the classifier of which unit an inquiry is about, fitted on these states and on simulated ones."""
        inquiries = [labeled for labeled in labeled_states if not labeled.example.augmentation]
        inquiries += _simulate_scenarios(inquiries, 1, self.settings, self.seed)
        rows, labels = [], []
        for example, state, _ in inquiries:
            if example.span:
                asked = main_unit(state.cues.rule, example.span)
                rows += next_unit_features(state)
                labels += [int(index == asked) for index in range(len(example.units))]
        return Classifier.fit(rows, labels, 2, self.settings.rounds // 2, self.settings, self.seed)


def _rests_on_unseen_turn(labeled: LabeledState) -> bool:
    """The turn that brought the verdict settles no unit. To learn from it would be to learn to guess."""
    utterance, seen = labeled.example.utterance, {turn.alignment.question for turn in labeled.state.history}
    return utterance.decision in ("yes", "no") and any(turn.question not in seen for turn in utterance.history[-1:])


def _without(parts: Sequence[Sequence[Item]], left_out: int | None) -> list[Item]:
    return [item for fold, part in enumerate(parts) if fold != left_out for item in part]


def _calibrated(labeled_states: Sequence[LabeledState], calibrator: Classifier) -> list[LabeledState]:
    calibrated = []
    for example, state, kind in labeled_states:
        scores = calibrate(calibrator, state.cues, example.utterance.scenario, state.findings)
        calibrated.append(LabeledState(example, state._replace(findings=scores), kind))
    return calibrated


def _simulate_scenarios(
    labeled_states: Sequence[LabeledState], copies: int, settings: CombinerSettings, seed: int
) -> Iterator[LabeledState]:
    """Dialogues with turns moved into a scenario, whose scores are drawn from real ones with the same label."""
    generator, scores_by_label = random.Random(seed), defaultdict(list)
    for example, state, _ in labeled_states:
        for index, unit_scores in state.findings.items():
            scores_by_label[example.entailment[index]].append(unit_scores)
    if not all(scores_by_label[label] for label in STATES):
        return
    for example, state, kind in labeled_states:
        is_skipped = example.utterance.decision == "irrelevant" and generator.random() > 0.1
        for _ in range(copies if kind == "absent" and not is_skipped else 0):
            moved = [turn for turn in state.history if generator.random() < 0.6]
            shortened = state._replace(history=[turn for turn in state.history if turn not in moved])
            labels = {i: "entailment" if t.truth else "contradiction" for t in moved for i in t.alignment.unit_indices}
            read = shortened.units_to_read(settings.least_condition)
            scores = {i: generator.choice(scores_by_label[labels.get(i, "neutral")]) for i in read}
            yield LabeledState(example, shortened._replace(findings=scores), "settling" if moved else "idle")


def train_combiner(examples: Sequence[Example], trainer: CombinerTrainer) -> tuple[Combiner, list[LabeledState]]:
    """Train on the examples that have a decision. Return the combiner, and the tuning examples' states under it."""
    training, tuning = split_tuning([e for e in examples if e.utterance.decision], "utterances with an answer")
    labeled_states, calibrator = trainer.cross_fitted(training)
    classifiers = calibrator, trainer.fit_decision(labeled_states), trainer.fit_next_unit(labeled_states)
    adjustments = trainer.settings.tree_weight, trainer.settings.caution, trainer.settings.least_condition
    combiner = Combiner(trainer.fit_logic(training), *classifiers, *adjustments)
    return combiner, _calibrated(trainer.states(tuning, combiner.logic), calibrator)
