"""The factored reader's decision: from the history's alignments, the scenario's readings and the rule's logic."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from clausewise.errors import ClausewiseError
from clausewise.versions import read_description, write_description
from model.factored.boosting import Classifier
from model.factored.logic import LogicModel
from model.factored.situation import Situation, features

_TREES_FILE = "trees.json"


@dataclass
class Combiner:
    logic: LogicModel
    hearing: Classifier
    decision: Classifier

    def decide(self, situations: Sequence[Situation]) -> list[list[float]]:
        """The probability of each of `DECISIONS`."""
        return self.decision.probabilities([features(situation) for situation in situations])

    def save(self, folder: Path) -> None:
        write_description(folder, "combiner")
        (folder / _TREES_FILE).write_text(json.dumps(asdict(self)), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        read_description(folder, "combiner")
        try:
            stored = json.loads((folder / _TREES_FILE).read_bytes())
            logic: Mapping[str, Classifier] = {name: Classifier(**part) for name, part in stored["logic"].items()}
            return cls(LogicModel(**logic), Classifier(**stored["hearing"]), Classifier(**stored["decision"]))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ClausewiseError(f"The combiner in {folder} is damaged or incomplete: {error}") from error
