"""A SCONE episode, its retellings, and its accuracy."""

import itertools
import random
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from model.flow.datasets.worlds import COLOURS, Action, State, World

STEPS = 5
"""The instructions in an episode."""
_MIRRORED = {a + end: b + end for a, b in itertools.permutations(("left", "right")) for end in ("", "most", "ward")}
_COUNTS = re.compile(r"(?i)\d|first|second|third|(four|fif|six|seven|eigh|nin|ten)th|last|start|begin")
"""Words that count from the left, and so would be wrong in a mirror."""


class Episode(NamedTuple):
    """Instructions, with the states that they were given in and the actions that carried them out."""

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


def retold(world: World, episode: Episode, generator: random.Random) -> Episode:
    """The same story in other colours or shapes, and perhaps in a mirror, in states and instructions alike."""
    symbols = world.interchangeable
    exchange = dict(zip(symbols, generator.sample(symbols, len(symbols)), strict=True))
    new_words = {COLOURS[old]: COLOURS[new] for old, new in exchange.items() if old in COLOURS}
    is_mirrored = world.can_mirror and generator.random() < 0.5 and not any(map(_COUNTS.search, episode.instructions))
    new_words |= _MIRRORED if is_mirrored else {}
    instructions = [
        re.sub(r"\w+", lambda word: new_words.get(word[0].lower(), word[0]), text) for text in episode.instructions
    ]
    last_action, new_symbols = episode.actions[-1], str.maketrans(exchange)
    end = world.execute(episode.states[-1], last_action) if last_action else episode.states[-1]
    states = [
        tuple(value.translate(new_symbols) for value in (state[::-1] if is_mirrored else state))
        for state in [*episode.states, end]
    ]
    return Episode(instructions, states[:-1], [world.action_between(*step) for step in itertools.pairwise(states)])


def accuracy_after(step: int, gold: Sequence[Sequence[str | None]], predicted: Sequence[Sequence[str]]) -> float | None:
    """The percentage of exact states after an instruction, among the episodes that give that state."""
    is_exact = [
        gold_states[step - 1] == predicted_states[step - 1]
        for gold_states, predicted_states in zip(gold, predicted, strict=True)
        if gold_states[step - 1] is not None
    ]
    return round(100 * sum(is_exact) / len(is_exact), 2) if is_exact else None
