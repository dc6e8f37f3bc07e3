"""FlowDeltaQA with an action for its answer (appendix A of the paper)."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from model.flow.datasets.episodes import STEPS
from model.flow.datasets.worlds import World
from model.flow.flowqa import FlowQa, Pointers, WordVectors
from model.flow.parts import MASKED, join
from model.flow.scone.encoding import VALUES, feature_count
from model.flow.settings import FlowSettings


class ActionNetwork(nn.Module):
    """Shapes: B episodes, T instructions, L positions, K types of action, A actions that can be done."""

    def __init__(self, encoder: Any, world: World, settings: FlowSettings, variant: str) -> None:
        super().__init__()
        w, width, types = settings.word_size, 2 * settings.hidden_size, len(world.types)
        self.config, self.words = encoder.config, WordVectors(encoder, settings)
        self.cell_vectors = nn.Embedding(2 * VALUES, w)
        self.place_vectors, self.step_vectors = nn.Embedding(world.positions, w), nn.Embedding(STEPS, w)
        self.norm = nn.LayerNorm(w)
        colours = len(world.colours((0, 0)))
        self.flowqa = FlowQa(feature_count(world, settings.marks) + colours, settings, variant, links=colours)
        self.pointers = Pointers(width, types, count=types)
        self.w_distance = nn.Linear(width, types * (2 * world.positions - 1))
        self.w_property = nn.Sequential(nn.Linear(2 * width, width), nn.GELU(), nn.Linear(width, VALUES))
        self.w_named = nn.Linear(width, types)
        self.is_swap: Tensor
        is_swap = torch.tensor([name.startswith("swap") for name in world.types])
        self.register_buffer("is_swap", is_swap.view(-1, 1, 1), persistent=False)

    def logits(
        self,
        cells: Tensor,
        features: Tensor,
        colours: Tensor,
        properties: Tensor,
        question: Tensor,
        in_question: Tensor,
        choices: Tensor,
    ) -> Tensor:
        """The score (B, T, A) of each action in `choices`. The arguments are the fields of `Encoded`, in a batch."""
        turns, places = (torch.arange(size, device=cells.device) for size in cells.shape[1:3])

        # 1. The state as a passage: what each position holds, where it is, and which step this is.
        steps = self.step_vectors(turns.clamp(max=STEPS - 1)).unsqueeze(1)  # (T, 1, w)
        contents = self.cell_vectors(cells[..., 0]) + self.cell_vectors(VALUES + cells[..., 1])  # (B, T, L, w)
        passage = self.norm(contents + 0.5 * (self.place_vectors(places) + steps))  # (B, T, L, w)
        in_passage = torch.ones_like(cells[..., 0], dtype=torch.bool)  # (B, T, L)

        # 2. FlowQA, told which words of the instruction name each position's colours.
        links = (colours.unsqueeze(-1) == question[:, :, None, None]).float()  # (B, T, L, colours, Q)
        features = 0.5 * join(features, links.sum(dim=-1))  # (B, T, L, features + colours)
        words = self.words(question, in_question)  # (B, T, Q, w)
        c4, p, q3 = reading = self.flowqa(passage, features, in_passage, words, in_question, links.unbind(dim=-2))

        # 3. Each type of action on each pair of positions. A swap may name its two in either order.
        first, second, kind = self.pointers(reading, in_passage)  # (B, T, K, L) twice, (B, T, K)
        by_distance = self.w_distance(p).unflatten(-1, (kind.shape[-1], -1))  # (B, T, K, 2L - 1)
        pairs = first.unsqueeze(-1) + second.unsqueeze(-2)  # (B, T, K, L, L)
        pairs = pairs + by_distance[..., places - places.unsqueeze(1) + len(places) - 1]
        pairs = torch.where(self.is_swap, torch.logaddexp(pairs, pairs.transpose(-1, -2)), pairs)
        pairs = pairs + kind[..., None, None]

        # 4. Each property: from the action's first position, and from the instruction's words that name it.
        at_place = self.w_property(join(c4, p.unsqueeze(2).expand_as(c4)))  # (B, T, L, VALUES)
        named = (properties[:, None, :, None] == question.unsqueeze(2)).float() @ self.w_named(q3)  # (B, T, VALUES, K)

        # 5. The action (k, i, j, value) scores pairs[k, i, j] + at_place[i, value] + named[value, k].
        k, i, j, value = choices.clamp(min=0).unbind(dim=-1)  # (B, T, A) each
        scores = pairs.flatten(2).gather(-1, (k * len(places) + i) * len(places) + j)
        scores = scores + at_place.flatten(2).gather(-1, i * VALUES + value)
        scores = scores + named.flatten(2).gather(-1, value * kind.shape[-1] + k)
        return scores.masked_fill(choices[..., 0] < 0, MASKED)

    def forward(self, targets: Tensor, **inputs: Tensor) -> dict[str, Tensor]:
        """The mean loss of an instruction. `targets` (B, T) has the index of its action among the choices."""
        return {"loss": cross_entropy(self.logits(**inputs).flatten(0, 1), targets.flatten())}
