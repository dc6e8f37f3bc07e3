"""SCONE (Long et al. 2016), whose instructions change a small world."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError
from model.flow.datasets.base import Evaluation, FlowDataset, Rows
from model.flow.datasets.episodes import accuracy_after
from model.flow.datasets.worlds import Action, State, World

_DOWNLOADS = {"https://nlp.stanford.edu/projects/scone/scone.zip": ""}
_SETTINGS = {"epochs": 3, "copies": 8, "batch_size": 16, "encoder_layers": 0, "marks": 4, "dropout": 0.1}


class Story(NamedTuple):
    """A line of a SCONE file, with the actions derived from its states."""

    id: str
    start: str
    instructions: list[str]
    states: list[str | None]
    """The state after each instruction. None where the file gives no readable one."""
    actions: list[Action | None]
    """None where no action explains a step."""


class Scone(FlowDataset):
    """One of SCONE's domains. It has a test set, so its dev set may choose the epoch."""

    suffix, table, epoch_chosen_on = ".tsv", "episodes", "dev"
    histories = ("predicted",)
    downloads = _DOWNLOADS

    def __init__(self, world: World, hidden_size: int) -> None:
        self.world, self.hidden_size = world, hidden_size
        self.name, self.file_word = f"scone-{world.name}", world.name

    def check_architecture(self, architecture: str) -> None:
        if architecture == "bert":
            raise ClausewiseError(
                "SCONE's states are not text, so it has no BERT model. Leave out --flow-architecture."
            )

    def settings(self, profile: str, architecture: str) -> dict[str, Any]:
        return {**_SETTINGS, "hidden_size": self.hidden_size}

    def read_story(self, cells: Sequence[str], is_train: bool) -> Story:
        """From a line's cells: an id, a state, and each instruction with the state after it.

        Outside train, the later states only score the predictions, so they may be wrong or missing.
        """
        world = self.world
        story_id, start, instructions = cells[0], world.parse(cells[1]), list(cells[2::2])
        if not story_id or not all(instructions):
            raise ClausewiseError("its id or one of its instructions is empty. Fill it in.")

        def parse(text: str) -> State | None:
            try:
                return world.parse(text)
            except ClausewiseError:
                if is_train:
                    raise
                return None

        states: list[State | None] = []
        actions: list[Action | None] = []
        for text in cells[3::2]:
            before, after = states[-1] if states else start, parse(text)
            actions.append(None if before is None or after is None else world.action_between(before, after))
            # A blank is Tangrams with no shape left only where an action leads to that.
            states.append(after if text or actions[-1] else None)
        if is_train and None in actions:
            step = actions.index(None) + 1
            raise ClausewiseError(f"no one {world.name} action gives the state after instruction {step}. Correct it.")
        state_texts = [None if state is None else world.write(state) for state in states]
        return Story(story_id, world.write(start), instructions, state_texts, actions)

    def evaluate(self, rows: Rows, predicted: Sequence[Sequence[str]]) -> Evaluation:
        predictions, transcripts = [], {}
        for row, states in zip(rows, predicted, strict=True):
            predictions.append({"id": row["id"], "states": states})
            transcripts[row["id"]] = {
                "start": row["start"],
                "questions": row["instructions"],
                "answers": states,
                "gold": row["states"],
            }
        gold = [row["states"] for row in rows]
        metrics = {f"accuracy_{step}": accuracy_after(step, gold, predicted) for step in (3, 5)}
        return Evaluation(json.dumps(predictions, indent=2) + "\n", transcripts, metrics)
