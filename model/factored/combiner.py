"""The factored reader's decision: from the history's alignments, the scenario's scores and the rule's logic."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from clausewise.descriptions import check_files, damaged, read_description, write_description
from model.factored.boosting import Classifier
from model.factored.dialogue_state import DialogueState, decision_features
from model.factored.logic import LogicModel

_TREES_FILE = "trees.json"


@dataclass
class Combiner:
    """All the factored reader's gradient-boosted trees."""

    logic: LogicModel
    calibrator: Classifier
    """Corrects the scenario model's scores. It is stored under the key `hearing`."""
    decision: Classifier

    def decide(self, states: Sequence[DialogueState]) -> list[list[float]]:
        """Return, for each dialogue state, the probability of each of `DECISIONS`."""
        return self.decision.probabilities([decision_features(state) for state in states])

    def save(self, folder: Path) -> None:
        """Write the trees to `folder`, as JSON."""
        folder.mkdir(parents=True, exist_ok=True)
        stored = {"logic": asdict(self.logic), "hearing": asdict(self.calibrator), "decision": asdict(self.decision)}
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
            return cls(LogicModel(**logic), calibrator, decision)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise damaged(folder, "combiner", f"{_TREES_FILE}: {error!r}") from error
