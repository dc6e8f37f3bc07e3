"""DISCERN's decision model (section 2.2 of the paper)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import AutoModel, set_seed

from clausewise.networks.batching import IGNORE, infer, pad
from clausewise.networks.pretrained import load_pretrained, max_length
from clausewise.networks.storing import choose_device, load_network, save_network
from clausewise.settings import Job
from labeling.records import DECISIONS, STATES
from model.answers import likeliest
from model.encoding import Encoded, collate_windows, encode, fit_together, mean_by_sequence, states_at
from model.examples import Example, split_tuning, texts_of, weighted_accuracy
from model.settings import DecisionSettings


class DecisionNetwork(nn.Module):
    """Equations 1 to 9.

    Shapes: B utterances, S sequences (the N conditions first, then the question, scenario and turns), d wide.
    """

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

    def score(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        positions: Tensor,
        is_condition: Tensor,
        first_positions: Tensor | None = None,
        sequence_indices: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """Return the logits of `DECISIONS`, (B, 4), and of each sequence's `STATES`, (B, S, 3).

        `positions` are each sequence's marker, or with `sequence_indices`, all its tokens, whose mean is then taken.
        """
        encoded = states_at(self.encoder, input_ids, attention_mask, positions, first_positions)  # e: (B, S, d)
        is_padding = positions < 0
        if sequence_indices is not None:
            count = int(sequence_indices.max()) + 1
            encoded = mean_by_sequence(encoded, sequence_indices, count)  # e: (B, S, d)
            is_padding = torch.arange(count, device=positions.device) > sequence_indices.amax(dim=1, keepdim=True)
        encoded = self.dropout(encoded)
        for layer in self.inter_sentence:
            encoded = layer(encoded, src_key_padding_mask=is_padding)  # ẽ: (B, S, d)
        state_scores = self.w_c(encoded)  # Eq. 1, c: (B, S, 3)
        entailment = state_scores @ self.entailment_vectors  # Eq. 3, V_EDU: (B, S, d)
        vectors = {"entailment": entailment, "encoded": encoded}
        conditions = torch.cat([vectors[name] for name in self.vectors], dim=-1)  # [V_EDU; ẽ]: (B, S, 2d)
        attention_scores = self.w_alpha(conditions).squeeze(-1)  # Eq. 4, alpha: (B, S)
        attention = attention_scores.masked_fill(is_condition == 0, -torch.inf).softmax(dim=-1)  # Eq. 5: (B, S)
        summary = (attention.unsqueeze(-1) * conditions).sum(dim=1)  # Eq. 6, g: (B, 2d)
        decision_scores = self.w_z(self.dropout(summary))  # Eq. 7, z: (B, 4)
        return decision_scores, state_scores

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        positions: Tensor,
        is_condition: Tensor,
        decisions: Tensor,
        states: Tensor,
        first_positions: Tensor | None = None,
        sequence_indices: Tensor | None = None,
    ) -> dict[str, Tensor]:
        """Return the training loss, given the gold `decisions`, (B,), and `states`, (B, S)."""
        decision_scores, state_scores = self.score(
            input_ids, attention_mask, positions, is_condition, first_positions, sequence_indices
        )
        known_states = (states != IGNORE).sum().clamp(min=1)  # K
        summed_loss = cross_entropy(state_scores.flatten(0, 1), states.flatten(), reduction="sum")
        entailment_loss = summed_loss / known_states  # Eq. 2: scalar
        decision_loss = cross_entropy(decision_scores, decisions)  # Eq. 8: scalar
        loss = decision_loss + self.entailment_weight * entailment_loss  # Eq. 9: scalar
        return {"loss": loss}


class DecisionProbabilities(NamedTuple):
    """The decision model's output for one utterance."""

    decisions: list[float]
    """The probability of each of `DECISIONS`."""
    states: list[list[float]]
    """For each unit, the probability of each of `STATES`."""

    @property
    def decision(self) -> str:
        """The likeliest of `DECISIONS`."""
        return likeliest(DECISIONS, self.decisions)[0]


class DecisionModel:
    """A `DecisionNetwork` with its tokenizer and settings."""

    def __init__(self, network: DecisionNetwork, tokenizer: Any, settings: DecisionSettings) -> None:
        self.network, self.tokenizer, self.settings = network, tokenizer, settings

    @classmethod
    def load(cls, folder: Path, device: str = "auto") -> Self:
        """Return the model that `save` wrote to `folder`, on `device`."""

        def build(config: Any, settings: dict[str, Any]) -> DecisionNetwork:
            return DecisionNetwork(AutoModel.from_config(config, trust_remote_code=False), _stored_settings(settings))

        network, tokenizer, settings = load_network(folder, "decision model", build, device)
        return cls(network, tokenizer, _stored_settings(settings))

    def save(self, folder: Path) -> None:
        """Write the weights, tokenizer and settings to `folder`."""
        save_network(folder, "decision model", self.network, self.network.encoder.config, self.tokenizer, self.settings)

    def encode(self, example: Example) -> Encoded:
        """Return the example's tokens, with a marker before each unit."""
        return encode(self.tokenizer, max_length(self.network.encoder), example.utterance, example.units)

    def collate(self, batch: Sequence[Encoded]) -> dict[str, Tensor]:
        """Return the arguments of `DecisionNetwork.score` for a batch."""
        is_condition = pad([[1] * len(e.part_markers) + [0] * len(e.dialogue_markers) for e in batch], 0)
        inputs = {"is_condition": is_condition}
        if self.settings.pooling == "marker":
            positions = [encoded.part_markers + encoded.dialogue_markers for encoded in batch]
        else:
            rows = [encoded.sequences for encoded in batch]
            positions = [[position for sequence in row for position in sequence] for row in rows]
            inputs["sequence_indices"] = pad([[i for i, tokens in enumerate(row) for _ in tokens] for row in rows], -1)
        return inputs | collate_windows(batch, positions, self.tokenizer.pad_token_id)

    def decide(self, examples: Sequence[Example]) -> list[DecisionProbabilities]:
        """Return each example's probabilities. Only its utterance's inputs and its units are read."""

        def step(**inputs: Tensor) -> list[DecisionProbabilities]:
            decisions, states = (scores.softmax(-1).tolist() for scores in self.network.score(**inputs))
            unit_counts = inputs["is_condition"].sum(-1).tolist()
            return [DecisionProbabilities(decisions[row], states[row][:count]) for row, count in enumerate(unit_counts)]

        encoded = [self.encode(example) for example in examples]
        return infer(self.network, step, encoded, self.collate, lambda e: e.length, 16, fit_together)


def _stored_settings(settings: dict[str, Any]) -> DecisionSettings:
    # Release 0.1 always read the markers, and did not record it.
    return DecisionSettings(**{"pooling": "marker", **settings})


def train_decision(
    examples: Sequence[Example], settings: DecisionSettings, job: Job
) -> tuple[DecisionModel, list[float]]:
    """Train on the examples that have a decision. Return the best epoch's model, and every epoch's score.

    The score is weighted accuracy on the tuning examples.
    """
    from clausewise.networks.training import train  # Here, since answering should not wait for the Trainer to import.

    training, tuning = split_tuning([e for e in examples if e.utterance.decision], "utterances with an answer")
    set_seed(job.seed)
    encoder, tokenizer = load_pretrained(settings.model, AutoModel, texts_of(training))
    for layer in encoder.modules():
        if isinstance(layer, nn.Dropout):
            layer.p = settings.encoder_dropout
    if settings.precision == "bfloat16" and choose_device(job.device).type == "cpu":
        encoder.set_attn_implementation("eager")  # There, the fused attention's backward pass is the slower one.
    model = DecisionModel(DecisionNetwork(encoder, settings), tokenizer, settings)

    def collate(batch: Sequence[tuple[Encoded, Example]]) -> dict[str, Tensor]:
        states = [
            [STATES.index(state) if state else IGNORE for state in example.entailment]
            + [IGNORE] * len(encoded.dialogue_markers)
            for encoded, example in batch
        ]
        decisions = torch.tensor([DECISIONS.index(example.utterance.decision) for _, example in batch])
        return {
            **model.collate([encoded for encoded, _ in batch]),
            "decisions": decisions,
            "states": pad(states, IGNORE),
        }

    def accuracy() -> float:
        return weighted_accuracy(tuning, [predicted.decision for predicted in model.decide(tuning)])

    scores = train(
        "decision",
        model.network,
        [(model.encode(example), example) for example in training],
        collate=collate,
        length=lambda item: item[0].length,
        score=accuracy if tuning else None,
        settings=settings,
        job=job,
        fits=lambda items: fit_together([encoded for encoded, _ in items]),
    )
    return model, scores
