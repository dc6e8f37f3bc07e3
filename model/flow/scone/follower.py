"""Trains the SCONE model, and follows instructions with it."""

import itertools
import random
from collections.abc import Sequence
from typing import Any

from torch import Tensor

from clausewise.networks.batching import infer
from clausewise.networks.training import Job
from model.flow.datasets.base import Rows
from model.flow.datasets.episodes import STEPS, Episode, accuracy_after, retold
from model.flow.datasets.scone import Scone
from model.flow.datasets.worlds import Action
from model.flow.padding import padded_tokens
from model.flow.scone import encoding
from model.flow.scone.network import ActionNetwork
from model.flow.settings import FlowSettings
from model.flow.stored import FlowModel


class Follower(FlowModel[Scone]):
    """FlowDeltaQA, for instructions that change one of SCONE's worlds."""

    @staticmethod
    def build(encoder: Any, settings: FlowSettings, dataset: Scone, variant: str) -> ActionNetwork:
        return ActionNetwork(encoder, dataset.world, settings, variant)

    def encode(self, episodes: Sequence[Episode]) -> list[encoding.Encoded]:
        """The episodes as the network reads them."""
        return encoding.encode(self.dataset.world, self.tokenizer, self.settings.marks, episodes)

    def collate(self, batch: Sequence[encoding.Encoded]) -> dict[str, Tensor]:
        """The encoded episodes as one padded batch."""
        return encoding.collate(batch, self.tokenizer.pad_token_id)

    def follow(self, stories: Sequence[tuple[str, Sequence[str]]]) -> list[list[str]]:
        """From each first state and its instructions, the state after each. The model goes on from its own states."""

        def choose(targets: Tensor, **inputs: Tensor) -> list[int]:
            return self.network.logits(**inputs)[:, -1].argmax(dim=-1).tolist()

        world = self.dataset.world
        states = [[world.parse(start)] for start, _ in stories]
        actions: list[list[Action | None]] = [[] for _ in stories]
        for turn in range(max((len(instructions) for _, instructions in stories), default=0)):
            unfinished = [n for n, (_, instructions) in enumerate(stories) if turn < len(instructions)]
            encoded = self.encode([Episode(stories[n][1][: turn + 1], states[n], actions[n]) for n in unfinished])
            chosen = infer(self.network, choose, encoded, self.collate, padded_tokens, 64, self.fits)
            for n, index in zip(unfinished, chosen, strict=True):
                action = next(itertools.islice(world.actions(states[n][-1]), index, None), None)
                actions[n].append(action)
                states[n].append(world.execute(states[n][-1], action) if action else states[n][-1])
        return [[world.write(state) for state in story_states[1:]] for story_states in states]


def train_follower(
    rows: Rows,
    held_out: Rows,
    settings: FlowSettings,
    dataset: Scone,
    variant: str,
    job: Job,
) -> tuple[Follower, list[float]]:
    """From rows of `episodes/`: the model of the epoch that is best on `held_out`, and each epoch's accuracy there."""
    texts = (text for row in rows for text in row["instructions"])
    model = Follower.untrained(settings, dataset, variant, texts, job.seed)
    episodes, generator = [Episode.from_row(dataset.world, row) for row in rows], random.Random(job.seed)
    examples = model.encode(episodes)
    for _ in range(settings.copies - 1):
        examples += model.encode([retold(dataset.world, episode, generator) for episode in episodes])

    def accuracy() -> float:
        predicted = model.follow([(row["start"], row["instructions"]) for row in held_out])
        return accuracy_after(STEPS, [row["states"] for row in held_out], predicted) or 0.0

    return model, model.train(examples, accuracy if held_out else None, job)
