"""Trains the logic model and the combiner.

The combiner must learn from inputs as uncertain as those it will meet. So each rule's logic comes from a model that
never saw its source page, each scenario's readings likewise, and the history is aligned as at inference.
"""

import functools
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from labeling.records import DECISIONS, STATES
from labeling.rule import Rule
from labeling.trees import TreeLogic
from model.examples import SCENARIO_SHARE, Example, split_tuning
from model.factored.boosting import Classifier
from model.factored.combiner import Combiner
from model.factored.combiner_settings import CombinerSettings
from model.factored.cues import Cues
from model.factored.folds import folds_by_tree
from model.factored.hearing import hear, hearing_features
from model.factored.logic import LogicModel
from model.factored.scenario import Pair, pair_of
from model.factored.situation import NEUTRAL, Situation, features
from model.history import HistoryAligner
from segmenter.cutting import units_from_offsets
from segmenter.units import Span, rule_id

Trees = Mapping[tuple[str, str], TreeLogic]
"""By `rule_id` and `tree_id`."""
Readings = Mapping[Pair, Sequence[float]]

Item = TypeVar("Item")

_LEAST_OF_EACH_STATE = 10
_SETTLING_SHARE = 0.5
"""The share of scenarios that are assumed to settle a condition."""


class Lesson(NamedTuple):
    example: Example
    situation: Situation
    kind: str
    """`plain`; `idle`, with a scenario that settles nothing; or `settling`."""


class Teacher:
    """Turns labelled examples into the situations that the reader would have been in."""

    def __init__(
        self, aligner: HistoryAligner, trees: Trees, readings: Readings, settings: CombinerSettings, seed: int
    ):
        self.aligner, self.trees, self.readings, self.settings, self.seed = aligner, trees, readings, settings, seed
        self._rule = functools.cache(lambda text, units: Rule(text, units_from_offsets(text, units)))
        self._cues = functools.cache(lambda rule, question: Cues(rule, question, aligner.rarity))

    def cues(self, example: Example) -> Cues:
        units: tuple[Span, ...] = tuple(example.units)
        return self._cues(self._rule(example.utterance.rule_text, units), example.utterance.question)

    def fit_logic(self, examples: Sequence[Example]) -> LogicModel:
        relevant = (e for e in examples if e.utterance.decision != "irrelevant" and not e.augmentation)
        trees = {(rule_id(e.utterance.rule_text), e.utterance.tree_id): e for e in relevant}
        return LogicModel.fit([(self.cues(e), self.trees[key]) for key, e in trees.items()], self.settings, self.seed)

    def lessons(self, examples: Sequence[Example], logic: LogicModel) -> list[Lesson]:
        believe, found = functools.cache(logic.believe), []
        for example in examples:
            u, cues = example.utterance, self.cues(example)
            situation = Situation(cues, believe(cues), self.aligner(cues.rule, u), {})
            if u.scenario:
                pairs = {index: pair_of(u, example.units[index]) for index in situation.open_units}
                situation = situation._replace(readings={i: self.readings.get(p, NEUTRAL) for i, p in pairs.items()})
            found.append(Lesson(example, situation, "settling" if example.told else "idle" if u.scenario else "plain"))
        return found

    def fit_hearing(self, lessons: Sequence[Lesson]) -> Classifier:
        """It learns from conditions alone, since the logic model says which units those are."""
        rows, labels = [], []
        for (u, _, states, *_), (cues, _, _, raw), _ in (x for x in lessons if not x.example.augmentation):
            conditions = self.trees[rule_id(u.rule_text), u.tree_id].conditions
            for index, row in zip(raw, hearing_features(cues, u.scenario, raw), strict=True):
                if index in conditions and states[index]:
                    rows.append(row)
                    labels.append(STATES.index(states[index]))
        is_enough = all(labels.count(state) >= _LEAST_OF_EACH_STATE for state in range(len(STATES)))
        return Classifier.fit(
            rows if is_enough else [], labels, len(STATES), self.settings.rounds // 2, self.settings, self.seed
        )

    def cross_fitted(self, examples: Sequence[Example]) -> tuple[list[Lesson], Classifier]:
        """Every example as a reader that never saw its page would meet it, and the hearing fitted on them all."""
        folds, count = folds_by_tree(examples, self.settings.folds), self.settings.folds
        parts = [[e for e in examples if folds[e.utterance.tree_id] == fold] for fold in range(count)]
        raw = [self.lessons(parts[fold], self.fit_logic(_without(parts, fold))) for fold in range(count)]
        lessons = [x for fold in range(count) for x in heard(raw[fold], self.fit_hearing(_without(raw, fold)))]
        return lessons, self.fit_hearing(_without(raw, None))

    def fit_decision(self, lessons: Sequence[Lesson]) -> Classifier:
        simulated = list(_simulate(lessons, self.settings.simulations, random.Random(self.seed)))
        every = [*lessons, *simulated]
        shares = {
            "plain": 1 - SCENARIO_SHARE,
            "idle": SCENARIO_SHARE * (1 - _SETTLING_SHARE),
            "settling": SCENARIO_SHARE * _SETTLING_SHARE,
        }
        groups = [(lesson.kind, index < len(lessons)) for index, lesson in enumerate(every)]
        sizes = {group: groups.count(group) for group in set(groups)}
        # Real and simulated scenarios count alike, however many there are of each.
        weights = [len(every) * shares[g[0]] / sizes[g] / (1 + ((g[0], not g[1]) in sizes)) for g in groups]
        rows = [features(lesson.situation) for lesson in every]
        labels = [DECISIONS.index(lesson.example.utterance.decision) for lesson in every]
        return Classifier.fit(rows, labels, len(DECISIONS), self.settings.rounds, self.settings, self.seed, weights)


def _without(parts: Sequence[Sequence[Item]], left_out: int | None) -> list[Item]:
    return [item for fold, part in enumerate(parts) if fold != left_out for item in part]


def heard(lessons: Sequence[Lesson], hearing: Classifier) -> list[Lesson]:
    return [
        Lesson(example, s._replace(readings=hear(hearing, s.cues, example.utterance.scenario, s.readings)), kind)
        for example, s, kind in lessons
    ]


def _simulate(lessons: Sequence[Lesson], copies: int, generator: random.Random) -> Iterator[Lesson]:
    """Dialogues with turns moved into a scenario, whose readings are drawn from real ones with the same label."""
    pools = defaultdict(list)
    for example, situation, _ in lessons:
        for index, reading in situation.readings.items():
            pools[example.entailment[index]].append(reading)
    if not all(pools[state] for state in ("entailment", "contradiction", "neutral")):
        return
    for example, situation, kind in lessons:
        is_rare = example.utterance.decision == "irrelevant" and generator.random() > 0.1
        for _ in range(copies if kind == "plain" and not is_rare else 0):
            moved = [turn for turn in situation.history if turn.alignment.span and generator.random() < 0.6]
            changed = situation._replace(history=[turn for turn in situation.history if turn not in moved])
            states = {i: "entailment" if t.truth else "contradiction" for t in moved for i in t.alignment.unit_indices}
            readings = {index: generator.choice(pools[states.get(index, "neutral")]) for index in changed.open_units}
            yield Lesson(example, changed._replace(readings=readings), "settling" if moved else "idle")


def train_combiner(examples: Sequence[Example], teacher: Teacher) -> tuple[Combiner, list[Lesson]]:
    """The combiner, and the tuning rows as it would meet them."""
    training, tuning = split_tuning([e for e in examples if e.utterance.decision], "utterances with an answer")
    lessons, hearing = teacher.cross_fitted(training)
    combiner = Combiner(teacher.fit_logic(training), hearing, teacher.fit_decision(lessons))
    return combiner, heard(teacher.lessons(tuning, combiner.logic), hearing)
