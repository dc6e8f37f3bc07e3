"""DISCERN's decision model (section 2.2 of the paper)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import AutoModel, set_seed

from clausewise.batching import IGNORE, infer, pad
from clausewise.networks import load_network, save_network
from clausewise.pretrained import load_pretrained, max_length
from clausewise.training import Job, train
from labeling.records import DECISIONS, STATES
from model.answers import likeliest
from model.encoding import Encoded, collate_windows, encode, states_at
from model.examples import Example, split_tuning, texts_of, weighted_accuracy
from model.settings import DecisionSettings


class DecisionNetwork(nn.Module):
    """Shapes: B utterances, S sequences (the N conditions first, then the question, scenario and turns), d wide."""

    def __init__(self, encoder: Any, settings: DecisionSettings) -> None:
        super().__init__()
        d, heads = encoder.config.hidden_size, encoder.config.num_attention_heads
        self.encoder, self.entailment_weight = encoder, settings.entailment_weight
        self.dropout = nn.Dropout(settings.dropout)
        self.inter_sentence = nn.ModuleList(
            nn.TransformerEncoderLayer(d, heads, 4 * d, settings.dropout, "gelu", batch_first=True)
            for _ in range(settings.layers)
        )
        self.w_c = nn.Linear(d, len(STATES))
        self.entailment_vectors = nn.Parameter(torch.randn(len(STATES), d) * d**-0.5)
        self.vectors = ("entailment", "encoded") if settings.vectors == "both" else (settings.vectors,)
        self.w_alpha = nn.Linear(len(self.vectors) * d, 1)
        self.w_z = nn.Linear(len(self.vectors) * d, len(DECISIONS))

    def reason(
        self, input_ids: Tensor, attention_mask: Tensor, positions: Tensor, is_condition: Tensor
    ) -> tuple[Tensor, Tensor]:
        e = self.dropout(states_at(self.encoder, input_ids, attention_mask, positions))  # (B, S, d)
        for layer in self.inter_sentence:
            e = layer(e, src_key_padding_mask=positions < 0)  # ẽ (B, S, d)
        c = self.w_c(e)  # (1) (B, S, 3)
        v_edu = c @ self.entailment_vectors  # (3) (B, S, d)
        vectors = {"entailment": v_edu, "encoded": e}
        conditions = torch.cat([vectors[name] for name in self.vectors], dim=-1)  # (B, S, 2d)
        alpha = self.w_alpha(conditions).squeeze(-1)  # (4) (B, S)
        weights = alpha.masked_fill(is_condition == 0, -torch.inf).softmax(dim=-1)  # (5) (B, S)
        g = (weights.unsqueeze(-1) * conditions).sum(dim=1)  # (6) (B, 2d)
        z = self.w_z(self.dropout(g))  # (7) (B, 4)
        return z, c

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        positions: Tensor,
        is_condition: Tensor,
        decisions: Tensor,
        states: Tensor,
    ) -> dict[str, Tensor]:
        z, c = self.reason(input_ids, attention_mask, positions, is_condition)
        known = (states != IGNORE).sum().clamp(min=1)  # K
        entailment_loss = cross_entropy(c.flatten(0, 1), states.flatten(), reduction="sum") / known  # (2)
        decision_loss = cross_entropy(z, decisions)  # (8)
        return {"loss": decision_loss + self.entailment_weight * entailment_loss}  # (9)


class Decided(NamedTuple):
    decisions: list[float]
    """The probability of each of `DECISIONS`."""
    states: list[list[float]]
    """For each unit, the probability of each of `STATES`."""

    @property
    def decision(self) -> str:
        return likeliest(DECISIONS, self.decisions)[0]


class DecisionModel:
    def __init__(self, network: DecisionNetwork, tokenizer: Any, settings: DecisionSettings) -> None:
        self.network, self.tokenizer, self.settings = network, tokenizer, settings

    @classmethod
    def load(cls, folder: Path, device: str = "auto") -> Self:
        def build(config: Any, settings: dict[str, Any]) -> DecisionNetwork:
            return DecisionNetwork(AutoModel.from_config(config, trust_remote_code=False), DecisionSettings(**settings))

        network, tokenizer, settings = load_network(folder, "decision model", build, device)
        return cls(network, tokenizer, DecisionSettings(**settings))

    def save(self, folder: Path) -> None:
        save_network(folder, "decision model", self.network, self.network.encoder.config, self.tokenizer, self.settings)

    def encode(self, example: Example) -> Encoded:
        return encode(self.tokenizer, max_length(self.network.encoder), example.utterance, example.units)

    def collate(self, batch: Sequence[Encoded]) -> dict[str, Tensor]:
        markers = [encoded.part_markers + encoded.dialogue_markers for encoded in batch]
        is_condition = pad([[1] * len(e.part_markers) + [0] * len(e.dialogue_markers) for e in batch], 0)
        return {**collate_windows(batch, markers, self.tokenizer.pad_token_id), "is_condition": is_condition}

    def decide(self, examples: Sequence[Example]) -> list[Decided]:
        def step(**inputs: Tensor) -> list[Decided]:
            z, c = self.network.reason(**inputs)
            rows = zip(
                z.softmax(-1).tolist(), c.softmax(-1).tolist(), inputs["is_condition"].sum(-1).tolist(), strict=True
            )
            return [Decided(decisions, states[:units]) for decisions, states, units in rows]

        return infer(self.network, step, [self.encode(e) for e in examples], self.collate, lambda e: e.length, 16)


def train_decision(
    examples: Sequence[Example], settings: DecisionSettings, job: Job
) -> tuple[DecisionModel, list[float]]:
    """The model of the epoch with the best weighted accuracy on the tuning rows, and every epoch's accuracy."""
    training, tuning = split_tuning([e for e in examples if e.utterance.decision], "utterances with an answer")
    set_seed(job.seed)
    encoder, tokenizer = load_pretrained(settings.model, AutoModel, texts_of(training))
    model = DecisionModel(DecisionNetwork(encoder, settings), tokenizer, settings)

    def collate(batch: Sequence[tuple[Encoded, Example]]) -> dict[str, Tensor]:
        states = [
            [STATES.index(state) if state else IGNORE for state in example.entailment]
            + [IGNORE] * len(e.dialogue_markers)
            for e, example in batch
        ]
        decisions = torch.tensor([DECISIONS.index(example.utterance.decision) for _, example in batch])
        return {
            **model.collate([encoded for encoded, _ in batch]),
            "decisions": decisions,
            "states": pad(states, IGNORE),
        }

    def accuracy() -> float:
        return weighted_accuracy(tuning, [found.decision for found in model.decide(tuning)])

    scores = train(
        "decision",
        model.network,
        [(model.encode(example), example) for example in training],
        collate=collate,
        length=lambda item: item[0].length,
        score=accuracy if tuning else None,
        settings=settings,
        job=job,
    )
    return model, scores
