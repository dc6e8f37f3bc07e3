"""A SCONE episode, its copies in other colours, and its accuracy."""

import random
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from model.flow.scone.worlds import COLOURS, Action, State, World

STEPS = 5


class Episode(NamedTuple):
    instructions: Sequence[str]
    states: Sequence[State]
    """The state before each instruction."""
    actions: Sequence[Action | None]
    """What was done at each instruction so far; None where nothing could be."""

    @classmethod
    def from_row(cls, world: World, row: Mapping[str, Any]) -> Self:
        """From a training row of `episodes/`."""
        states = [world.parse(state) for state in [row["start"], *row["states"][:-1]]]
        return cls(row["instructions"], states, [Action(**action) for action in row["actions"]])


def recoloured(world: World, episode: Episode, generator: random.Random) -> Episode:
    """The same story with its colours, or its shapes, exchanged in the states and the instructions alike."""
    symbols = world.interchangeable
    exchange = dict(zip(symbols, generator.sample(symbols, len(symbols)), strict=True))
    words = {COLOURS[old]: COLOURS[new] for old, new in exchange.items() if old in COLOURS}
    instructions = [re.sub(r"\w+", lambda m: words.get(m[0].lower(), m[0]), text) for text in episode.instructions]
    table = str.maketrans(exchange)

    def repaint(state: State) -> State:
        return tuple(value.translate(table) for value in state)

    def redo(state: State, action: Action | None) -> Action | None:
        if action and action.type == 0 and not action.second:  # Entering and inserting name a colour or a shape.
            return world.action_between(repaint(state), repaint(world.execute(state, action)))
        return action

    actions = [redo(state, action) for state, action in zip(episode.states, episode.actions, strict=True)]
    return Episode(instructions, [repaint(state) for state in episode.states], actions)


def accuracy_after(step: int, gold: Sequence[Sequence[str | None]], predicted: Sequence[Sequence[str]]) -> float | None:
    """The percentage of exact states after an instruction, among the episodes that give that state."""
    marks = [
        wanted[step - 1] == found[step - 1]
        for wanted, found in zip(gold, predicted, strict=True)
        if wanted[step - 1] is not None
    ]
    return round(100 * sum(marks) / len(marks), 2) if marks else None
