"""FlowQA's layers (Huang et al. 2019) around a Flow of any variant."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn

from clausewise.errors import ClausewiseError
from clausewise.pretrained import max_length
from model.flow.layer import Flow
from model.flow.parts import MASKED, Attention, Bilinear, BiLstm, SequenceDropout, join, weighted_mean
from model.flow.settings import FlowSettings


def layers_of(encoder: Any) -> Any:
    try:
        return encoder.encoder.layer
    except AttributeError:
        kind = encoder.config.model_type
        raise ClausewiseError(f"--flow-model must be built like BERT or RoBERTa, and a {kind} is not.") from None


class WordVectors(nn.Module):
    """Stands in for GloVe, CoVe and ELMo: a fixed encoder's word vectors and states, through one learnt projection."""

    def __init__(self, encoder: Any, settings: FlowSettings) -> None:
        super().__init__()
        del layers_of(encoder)[settings.encoder_layers :]
        encoder.config.num_hidden_layers = len(layers_of(encoder))
        self.encoder, self.has_states = encoder.eval(), settings.encoder_layers > 0
        width = encoder.config.hidden_size * (1 + self.has_states)
        self.projection = nn.Sequential(nn.Linear(width, settings.word_size), nn.LayerNorm(settings.word_size))

    def train(self, mode: bool = True) -> Self:
        return self  # The encoder's dropout stays off.

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        with torch.no_grad():
            found = [self.encoder.get_input_embeddings()(ids)]
            if self.has_states:
                limit = max_length(self.encoder)
                windows = zip(ids.flatten(0, -2).split(limit, 1), mask.flatten(0, -2).split(limit, 1), strict=True)
                states = [self.encoder(part, attention_mask=seen).last_hidden_state for part, seen in windows]
                found.append(torch.cat(states, dim=1).unflatten(0, ids.shape[:-1]))
            vectors = join(*(nn.functional.layer_norm(part, part.shape[-1:]) for part in found))
        return self.projection(vectors)


class Reading(NamedTuple):
    c4: Tensor
    """The passage: (B, T, L, 2h)."""
    p: Tensor
    """The question: (B, T, 2h)."""
    q3: Tensor
    """Its tokens: (B, T, Q, 2h)."""


class FlowQa(nn.Module):
    """Shapes: B dialogues, T turns, L passage positions, Q question tokens; words are w wide, and states h."""

    def __init__(self, features: int, settings: FlowSettings, variant: str, links: int = 0) -> None:
        super().__init__()
        w, h, a, rate = settings.word_size, settings.hidden_size, settings.attention_size, settings.dropout
        self.dropout = SequenceDropout(rate)
        self.flows = nn.ModuleList(Flow(2 * h, h, variant) for _ in range(3))
        f = 0 if variant == "none" else h
        # A few flags beside a whole word vector would be drowned, so each has a vector as large.
        self.feature_vectors = nn.Parameter(torch.randn(features, w))
        self.word_attention = Attention(w, a, rate)
        self.question_layers = nn.ModuleList(BiLstm(size, h, rate) for size in (w, 2 * h, 4 * h))
        sizes = (2 * w + links * 2 * h, 2 * h + f + w, 10 * h + f, 4 * h + f)
        self.passage_layers = nn.ModuleList(BiLstm(size, h, rate) for size in sizes)
        self.question_attentions = nn.ModuleList(Attention(w + 4 * h, a, rate) for _ in range(3))
        self.self_attention = Attention(6 * h, a, rate)
        self.pool, self.over_turns = nn.Linear(2 * h, 1), nn.GRU(2 * h, 2 * h, batch_first=True)

    def forward(
        self,
        passage: Tensor,
        features: Tensor,
        in_passage: Tensor,
        question: Tensor,
        asked: Tensor,
        links: Sequence[Tensor] = (),
    ) -> Reading:
        """Each of `links` (B, T, L, Q) ties positions to the question's tokens that are known to name them."""
        read_question, read_passage, flow = self.question_layers, self.passage_layers, self.flows
        to_question = asked.unsqueeze(-2)
        to_others = in_passage.unsqueeze(-2) & ~torch.eye(passage.shape[2], dtype=torch.bool, device=passage.device)

        aligned = self.word_attention(passage, question, question, to_question)  # (B, T, L, w)
        passage = passage + features @ self.feature_vectors
        q1 = read_question[0](question, asked)  # (B, T, Q, 2h)
        q2 = read_question[1](q1, asked)
        q3 = read_question[2](join(q1, q2), asked)
        c1 = read_passage[0](join(passage, aligned, *(link @ q2 for link in links)), in_passage)  # (B, T, L, 2h)
        c2 = read_passage[1](join(c1, flow[0](c1), passage), in_passage)
        c_history, q_history = join(passage, c1, c2), join(question, q1, q2)
        fetched = [
            attend(c_history, q_history, q, to_question)
            for attend, q in zip(self.question_attentions, (q1, q2, q3), strict=True)
        ]
        c3 = read_passage[2](join(c1, c2, *fetched, flow[1](c2)), in_passage)
        c_history = join(c1, c2, c3)
        s = self.self_attention(c_history, c_history, c3, to_others)  # (B, T, L, 2h)
        c4 = read_passage[3](join(c3, s, flow[2](c3)), in_passage)
        p, _ = self.over_turns(weighted_mean(q3, self.pool(q3).squeeze(-1), asked))  # (B, T, 2h)
        return Reading(self.dropout(c4), p, q3)


class Pointers(nn.Module):
    """FlowQA's answer layer: `count` pairs of start and end logits (B, T, count, L), and type logits (B, T, types)."""

    def __init__(self, width: int, types: int, count: int = 1) -> None:
        super().__init__()
        self.w_s, self.w_e = Bilinear(width, width, count), Bilinear(width, width, count)
        self.update, self.w_type = nn.GRUCell(width, width), Bilinear(2 * width, width, types)

    def forward(self, reading: Reading, in_passage: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        c4, p, _ = reading
        start = self.w_s(c4, p)
        pointed = weighted_mean(c4, start.logsumexp(dim=2), in_passage)
        p_next = self.update(pointed.flatten(0, 1), p.flatten(0, 1)).view_as(p)
        highest = c4.masked_fill(~in_passage.unsqueeze(-1), MASKED).amax(dim=2)
        mean = weighted_mean(c4, torch.zeros_like(c4[..., 0]), in_passage)
        return start, self.w_e(c4, p_next), self.w_type(join(highest, mean).unsqueeze(2), p).squeeze(-1)
