"""Pads dialogues, which differ in turns as well as in tokens."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from clausewise.networks.batching import pad_tokens


def padded_tokens(*dialogues: Any) -> int:
    """The tokens that these encoded dialogues take in one batch, where every turn reads the passage and a question."""
    turns, positions = np.max([dialogue.features.shape[:2] for dialogue in dialogues], axis=0)
    question_tokens = max(len(ids) for dialogue in dialogues for ids in dialogue.questions)
    return int(len(dialogues) * turns * (positions + question_tokens))


def stack_padded(arrays: Sequence[np.ndarray], value: int = 0) -> Tensor:
    """The arrays as one tensor, each padded with `value` to the largest size along every axis."""
    stacked = np.full((len(arrays), *np.max([array.shape for array in arrays], axis=0)), value, dtype=arrays[0].dtype)
    for row, array in zip(stacked, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(stacked)


def pad_questions(dialogues: Sequence[Sequence[Sequence[int]]], pad_id: int) -> dict[str, Tensor]:
    """`question` and its mask `in_question`: (dialogues, turns, tokens). A missing turn has a token to attend to."""
    turns = max(map(len, dialogues))
    rows = [ids for questions in dialogues for ids in [*questions, *[[pad_id]] * (turns - len(questions))]]
    ids, mask = (tensor.unflatten(0, (-1, turns)) for tensor in pad_tokens(rows, pad_id).values())
    return {"question": ids, "in_question": mask.bool()}
