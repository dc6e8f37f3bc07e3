"""The factored reader's decision: from the history's alignments, the scenario's scores and the rule's logic."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from clausewise.descriptions import check_files, damaged, read_description, write_description
from model.factored.boosting import Classifier
from model.factored.dialogue_state import DialogueState, decision_features
from model.factored.logic import LogicModel
from model.factored.next_unit import in_text_order, next_unit_features

_TREES_FILE = "trees.json"


@dataclass
class Combiner:
    """All the factored reader's gradient-boosted trees."""

    logic: LogicModel
    calibrator: Classifier
    """Corrects the scenario model's scores. It is stored under the key `hearing`."""
    decision: Classifier
    next_unit: Classifier = field(default_factory=lambda: Classifier(2, [], ""))
    """Whether a unit is the one to ask about. Release 0.1 had none."""

    def decide(self, states: Sequence[DialogueState]) -> list[list[float]]:
        """Return, for each dialogue state, the probability of each of `DECISIONS`."""
        return self.decision.probabilities([decision_features(state) for state in states])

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
        stored = {"logic": asdict(self.logic), "hearing": asdict(self.calibrator), "decision": asdict(self.decision)}
        stored["next_unit"] = asdict(self.next_unit)
        (folder / _TREES_FILE).write_text(json.dumps(stored), encoding="utf-8")
        write_description(folder, "combiner", files=[folder / _TREES_FILE])

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Return the combiner that `save` wrote to `folder`."""
        check_files(folder, read_description(folder, "combiner"), [_TREES_FILE])
        try:
            stored = json.loads((folder / _TREES_FILE).read_bytes())
            logic = {name: Classifier.from_stored(part) for name, part in stored["logic"].items()}
            names = ["hearing", "decision", *stored.keys() & {"next_unit"}]
            return cls(LogicModel(**logic), *(Classifier.from_stored(stored[name]) for name in names))
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise damaged(folder, "combiner", f"{_TREES_FILE}: {error!r}") from error
