"""An episode as a dialogue: each state is a passage, and each instruction a question about it."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from clausewise.networks.batching import IGNORE
from model.flow.datasets.episodes import STEPS, Episode
from model.flow.datasets.worlds import Action, World
from model.flow.padding import pad_questions, stack_padded

VALUES = 8
"""More than any integer of a cell, type or property."""
_MARK = 4
"""An earlier action's two positions, and wherever the things that stood there are now."""


class Encoded(NamedTuple):
    """T instructions, L positions, and A actions that could follow each instruction."""

    cells: np.ndarray
    """(T, L, 2)"""
    features: np.ndarray
    """(T, L, feature_count)"""
    colours: np.ndarray
    """(T, L, colours), the token that names each colour of a cell, or -1."""
    properties: np.ndarray
    """(VALUES,), likewise."""
    questions: list[list[int]]
    choices: np.ndarray
    """(T, A, 4), each as `World.pointers` gives it; padded with -1."""
    targets: np.ndarray
    """(T,), indices of choices."""


def feature_count(world: World, marks: int) -> int:
    """How many flags tell a position about the last `marks` actions."""
    return (marks + STEPS - 1) * (_MARK + len(world.types)) + VALUES


def encode(world: World, tokenizer: Any, marks: int, episodes: Sequence[Episode]) -> list[Encoded]:
    """The episodes as the network reads them, with the last `marks` actions marked at each turn."""

    @functools.cache
    def token(word: str) -> int:
        pieces = tokenizer(f" {word}", add_special_tokens=False)["input_ids"]
        return pieces[-1] if word and pieces[-1] != tokenizer.unk_token_id else -1

    ids = iter(tokenizer([text.lower() for episode in episodes for text in episode.instructions])["input_ids"])
    return [_encode(world, token, marks, episode, [next(ids) for _ in episode.instructions]) for episode in episodes]


def _encode(
    world: World, token: Callable[[str], int], marks: int, episode: Episode, questions: list[list[int]]
) -> Encoded:
    passages = [world.cells(state) for state in episode.states]
    cells = np.array(passages, dtype=np.int8)
    features = np.zeros((*cells.shape[:2], feature_count(world, marks)), dtype=bool)
    colours = np.array(
        [[list(map(token, world.colours(cell))) for cell in passage] for passage in passages], dtype=np.int32
    )
    properties = np.array([token(word) for word in ["", *world.property_names, *[""] * VALUES][:VALUES]])
    for turn, action in enumerate(episode.actions):
        if action:
            _mark(features, cells[..., 0], turn, world.pointers(episode.states[turn], action), world, marks)
    legal = [list(world.actions(state)) for state in episode.states]
    choices = np.full((len(legal), max(1, *map(len, legal)), 4), -1, dtype=np.int8)
    for turn, (state, actions) in enumerate(zip(episode.states, legal, strict=True)):
        if actions:
            choices[turn, : len(actions)] = [world.pointers(state, action) for action in actions]
    taken: list[Action | None] = [*episode.actions, None]
    targets = [actions.index(action) if action else IGNORE for actions, action in zip(legal, taken, strict=False)]
    return Encoded(cells, features, colours, properties, questions, choices, np.array(targets))


def _mark(marked: np.ndarray, things: np.ndarray, turn: int, action: Sequence[int], world: World, marks: int) -> None:
    """Show the action of `turn` to the `marks` turns after it: by its age, and by its number, for "undo step 2"."""
    kind, first, second, value = action
    for age, later in enumerate(range(turn + 1, min(len(things), turn + 1 + marks))):
        mark = np.zeros((things.shape[1], _MARK + len(world.types)), dtype=bool)
        mark[first, 0] = mark[second, 1] = mark[:, _MARK + kind] = True
        mark[:, 2:4] = (things[later, :, None] == things[turn, [first, second]]) & (things[later, :, None] > 0)
        for slot in (age, marks + turn) if turn < STEPS - 1 else (age,):
            marked[later, :, slot * mark.shape[1] : (slot + 1) * mark.shape[1]] = mark
        marked[later, :, value - VALUES] |= age == 0


def collate(batch: Sequence[Encoded], pad_id: int) -> dict[str, Tensor]:
    """The episodes as the padded arguments of `ActionNetwork.forward`."""
    return {
        "cells": stack_padded([episode.cells for episode in batch]).long(),
        "features": stack_padded([episode.features for episode in batch]).to(torch.float32),
        "colours": stack_padded([episode.colours for episode in batch], -1),
        "properties": stack_padded([episode.properties for episode in batch], -1),
        **pad_questions([episode.questions for episode in batch], pad_id),
        "choices": stack_padded([episode.choices for episode in batch], -1).long(),
        "targets": stack_padded([episode.targets for episode in batch], IGNORE),
    }
