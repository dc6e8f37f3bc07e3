"""The factored reader's decision: from the history's alignments, the scenario's scores and the rule's logic."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from clausewise.networks.descriptions import check_files, damaged, read_description, write_description
from labeling.records import DECISIONS
from model.answers import likeliest
from model.readers.factored.boosting import Classifier, Features
from model.readers.factored.dialogue_state import DialogueState, decision_features
from model.readers.factored.logic import LogicModel
from model.readers.factored.next_unit import in_text_order, next_unit_features

_TREES_FILE = "trees.json"
_SETTINGS = ("tree_weight", "caution", "least_condition")


@dataclass
class Combiner:
    """All the factored reader's gradient-boosted trees."""

    logic: LogicModel
    calibrator: Classifier
    """Corrects the scenario model's scores. It is stored under the key `hearing`."""
    decision: Classifier
    next_unit: Classifier = field(default_factory=lambda: Classifier(2, [], ""))
    """Whether a unit is the one to ask about. Release 0.1 had none, nor the settings below."""
    tree_weight: float = 0.0
    caution: float = 0.0
    least_condition: float = 0.0

    def decide(self, states: Sequence[DialogueState]) -> list[tuple[str, float]]:
        """Return, for each dialogue state, one of `DECISIONS` and its probability."""
        return list(map(self.choose, self.probabilities(states)))

    def probabilities(self, states: Sequence[DialogueState]) -> list[list[float]]:
        """Return, for each dialogue state, the probability of each of `DECISIONS`."""
        rows = [decision_features(state) for state in states]
        return [self._with_tree(*pair) for pair in zip(self.decision.probabilities(rows), rows, strict=True)]

    def choose(self, probabilities: Sequence[float]) -> tuple[str, float]:
        """Return the decision to give, and its probability. Yes and No count against each other."""
        yes, no, *others = probabilities
        decision, _ = likeliest(DECISIONS, [yes - self.caution * no, no - self.caution * yes, *others])
        return decision, probabilities[DECISIONS.index(decision)]

    def _with_tree(self, learnt: Sequence[float], features: Features) -> list[float]:
        fits = not features["turns_outside_tree"] and features["tree_decided_early"] < 0.5
        weight = self.tree_weight * features["tree_certainty"] * fits
        relevant = 1 - learnt[3]
        by_tree = (features["tree_yes"], features["tree_no"], 1 - features["tree_decided"])
        return [*((1 - weight) * p + weight * relevant * q for p, q in zip(learnt, by_tree, strict=False)), learnt[3]]

    def next_units(self, state: DialogueState) -> dict[int, float]:
        """Return, by unit index, the probability that the unit is the one to ask about."""
        if not self.next_unit.trees:
            return in_text_order(state)
        chances = [chance for _, chance in self.next_unit.probabilities(next_unit_features(state))]
        total = sum(chances)
        return {index: chance / total for index, chance in enumerate(chances)}

    def save(self, folder: Path) -> None:
        """Write the trees to `folder`, as JSON."""
        folder.mkdir(parents=True, exist_ok=True)
        stored: dict[str, Any] = {
            "logic": asdict(self.logic),
            "hearing": asdict(self.calibrator),
            "decision": asdict(self.decision),
        }
        stored |= {"next_unit": asdict(self.next_unit), **{name: getattr(self, name) for name in _SETTINGS}}
        (folder / _TREES_FILE).write_text(json.dumps(stored), encoding="utf-8")
        write_description(folder, "combiner", files=[folder / _TREES_FILE])

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Return the combiner that `save` wrote to `folder`."""
        check_files(folder, read_description(folder, "combiner"), [_TREES_FILE])
        try:
            stored = json.loads((folder / _TREES_FILE).read_bytes())
            logic = {name: Classifier.from_stored(part) for name, part in stored["logic"].items()}
            calibrator, decision = (Classifier.from_stored(stored[name]) for name in ("hearing", "decision"))
            combiner = cls(LogicModel(**logic), calibrator, decision)
            if "next_unit" in stored:
                combiner.next_unit = Classifier.from_stored(stored["next_unit"])
            for name in _SETTINGS:
                setattr(combiner, name, float(stored.get(name, 0)))
            return combiner
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise damaged(folder, "combiner", f"{_TREES_FILE}: {error!r}") from error
