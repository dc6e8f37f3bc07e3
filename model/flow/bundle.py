"""A trained FlowDelta model: `FlowReader.load(folder)`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from clausewise.errors import ClausewiseError
from clausewise.networks.descriptions import check_files, check_keys, damaged, read_description
from model.flow.datasets.conversational import Conversation, Reply
from model.flow.datasets.scone import Scone
from model.flow.datasets.table import DATASETS
from model.flow.qa.answerer import Answerer
from model.flow.scone.follower import Follower
from model.flow.stored import FlowModel


class FlowReader:
    """One trained on CoQA or QuAC can `answer`, and one trained on SCONE can `follow`."""

    def __init__(self, model: FlowModel[Any]) -> None:
        self._model = model

    @classmethod
    def load(cls, folder: str | Path, *, device: str = "auto") -> Self:
        """Open the `bundle/` that FlowPipeline wrote, on a torch device."""
        folder = Path(folder)
        description = read_description(folder, "bundle")
        check_keys(folder, "bundle", description, {"reader": str})
        if description["reader"] != "flow":
            raise ClausewiseError(f"The bundle {folder} reads rule texts. Load it with model.Reader.")
        check_keys(folder, "bundle", description, {"dataset": str, "variant": str})
        if description["dataset"] not in DATASETS:
            raise damaged(folder, "bundle", f"clausewise.json names the unknown data set {description['dataset']!r}")
        check_files(folder, description)
        dataset = DATASETS[description["dataset"]]
        model_class: type[FlowModel[Any]] = Follower if isinstance(dataset, Scone) else Answerer
        return cls(model_class.load(folder / "flow", dataset, description["variant"], device))

    def answer(self, passage: str, questions: Sequence[str]) -> list[Reply]:
        """The reply to each question in turn. The history is the model's own replies."""
        return self.answer_many([Conversation(passage, _listed(questions))])[0]

    def answer_many(self, conversations: Sequence[Conversation], gold_history: bool = False) -> list[list[Reply]]:
        """The replies for each conversation. With `gold_history`, its `replies` are the history, not the model's."""
        if not isinstance(self._model, Answerer):
            raise ClausewiseError(f"This model was trained on {self._model.dataset.name}. Call `follow`.")
        if gold_history and any(len(c.replies) < len(c.questions) - 1 for c in conversations):
            raise ClausewiseError("A conversation lacks the answers that gold history needs. Pass --history predicted.")
        return self._model.answer(conversations, gold_history)

    def follow(self, state: str, instructions: Sequence[str]) -> list[str]:
        """The state after each instruction, in SCONE's notation."""
        return self.follow_many([(state, _listed(instructions))])[0]

    def follow_many(self, stories: Sequence[tuple[str, Sequence[str]]]) -> list[list[str]]:
        """As `follow`, for each pair of a first state and its instructions."""
        if not isinstance(self._model, Follower):
            raise ClausewiseError(f"This model was trained on {self._model.dataset.name}. Call `answer`.")
        return self._model.follow(stories)


def _listed(texts: Sequence[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)
