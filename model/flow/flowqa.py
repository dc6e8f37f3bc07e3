"""FlowQA's layers (Huang et al. 2019) around a Flow of any variant."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn

from clausewise.errors import ClausewiseError
from clausewise.networks.pretrained import max_length
from model.flow.layer import Flow
from model.flow.parts import MASKED, Attention, Bilinear, BiLstm, SequenceDropout, join, weighted_mean
from model.flow.settings import FlowSettings


def layers_of(encoder: Any) -> Any:
    """The encoder's list of transformer layers. Raises ClausewiseError unless it is built like BERT."""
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
        """From token ids (…, L) to word vectors (…, L, w). A text beyond the encoder's limit is read in windows."""
        with torch.no_grad():
            embeddings = [self.encoder.get_input_embeddings()(ids)]  # In place of GloVe: (…, L, d)
            if self.has_states:
                limit = max_length(self.encoder)
                windows = zip(ids.flatten(0, -2).split(limit, 1), mask.flatten(0, -2).split(limit, 1), strict=True)
                states = [
                    self.encoder(window, attention_mask=in_window).last_hidden_state for window, in_window in windows
                ]
                embeddings.append(torch.cat(states, dim=1).unflatten(0, ids.shape[:-1]))  # Of CoVe and ELMo: (…, L, d)
            vectors = join(*(nn.functional.layer_norm(embedding, embedding.shape[-1:]) for embedding in embeddings))
        return self.projection(vectors)


class Reading(NamedTuple):
    """FlowQA's last states, which the answer layer reads."""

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
        flow_width = 0 if variant == "none" else h
        # A few flags beside a whole word vector would be drowned, so each has a vector as large.
        self.feature_vectors = nn.Parameter(torch.randn(features, w))
        self.word_attention = Attention(w, a, rate)
        self.question_layers = nn.ModuleList(BiLstm(size, h, rate) for size in (w, 2 * h, 4 * h))
        sizes = (2 * w + links * 2 * h, 2 * h + flow_width + w, 10 * h + flow_width, 4 * h + flow_width)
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
        in_question: Tensor,
        links: Sequence[Tensor] = (),
    ) -> Reading:
        """Read the word vectors of a `passage` (B, T, L, w) and a `question` (B, T, Q, w), each with its mask.

        `features` is (B, T, L, features). Each of `links` (B, T, L, Q) ties positions to the question's tokens that
        are known to name them.
        """
        read_question, read_passage, flow = self.question_layers, self.passage_layers, self.flows
        to_question = in_question.unsqueeze(-2)
        to_others = in_passage.unsqueeze(-2) & ~torch.eye(passage.shape[2], dtype=torch.bool, device=passage.device)

        # 1. Each word of the passage attends to the question's words, and takes on its features.
        aligned = self.word_attention(passage, question, question, to_question)  # (B, T, L, w)
        c0 = passage + features @ self.feature_vectors  # (B, T, L, w)

        # 2. The question, at three depths.
        q1 = read_question[0](question, in_question)  # (B, T, Q, 2h)
        q2 = read_question[1](q1, in_question)  # (B, T, Q, 2h)
        q3 = read_question[2](join(q1, q2), in_question)  # (B, T, Q, 2h)

        # 3. Integration along the passage, and Flow along the turns.
        c1 = read_passage[0](join(c0, aligned, *(link @ q2 for link in links)), in_passage)  # (B, T, L, 2h)
        f1 = flow[0](c1)  # (B, T, L, h)
        c2 = read_passage[1](join(c1, f1, c0), in_passage)  # (B, T, L, 2h)

        # 4. Fully-aware attention: all depths of both sides are matched, to fetch each depth of the question.
        c_depths, q_depths = join(c0, c1, c2), join(question, q1, q2)  # (B, T, L, w + 4h), (B, T, Q, w + 4h)
        q_attended = [
            attend(c_depths, q_depths, q, to_question)  # (B, T, L, 2h)
            for attend, q in zip(self.question_attentions, (q1, q2, q3), strict=True)
        ]
        f2 = flow[1](c2)  # (B, T, L, h)
        c3 = read_passage[2](join(c1, c2, *q_attended, f2), in_passage)  # (B, T, L, 2h)

        # 5. Fully-aware self-attention, from each position to the others.
        c_depths = join(c1, c2, c3)  # (B, T, L, 6h)
        c_attended = self.self_attention(c_depths, c_depths, c3, to_others)  # (B, T, L, 2h)
        f3 = flow[2](c3)  # (B, T, L, h)
        c4 = read_passage[3](join(c3, c_attended, f3), in_passage)  # (B, T, L, 2h)

        # 6. One vector for each question, carried over the turns.
        q_pooled = weighted_mean(q3, self.pool(q3).squeeze(-1), in_question)  # (B, T, 2h)
        p, _ = self.over_turns(q_pooled)  # (B, T, 2h)
        return Reading(self.dropout(c4), p, q3)


class Pointers(nn.Module):
    """FlowQA's answer layer: `count` pairs of start and end logits (B, T, count, L), and type logits (B, T, types)."""

    def __init__(self, width: int, types: int, count: int = 1) -> None:
        super().__init__()
        self.w_s, self.w_e = Bilinear(width, width, count), Bilinear(width, width, count)
        self.update, self.w_type = nn.GRUCell(width, width), Bilinear(2 * width, width, types)

    def forward(self, reading: Reading, in_passage: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The start, end and type logits of a reading."""
        c4, p, _ = reading
        start = self.w_s(c4, p)  # c4_j · W_s p: (B, T, count, L)
        c_start = weighted_mean(c4, start.logsumexp(dim=2), in_passage)  # Σ_j P(start = j) c4_j: (B, T, 2h)
        p_next = self.update(c_start.flatten(0, 1), p.flatten(0, 1)).view_as(p)  # p' = GRU(c_start, p): (B, T, 2h)
        c_max = c4.masked_fill(~in_passage.unsqueeze(-1), MASKED).amax(dim=2)  # (B, T, 2h)
        c_mean = weighted_mean(c4, torch.zeros_like(c4[..., 0]), in_passage)  # (B, T, 2h)
        end = self.w_e(c4, p_next)  # c4_j · W_e p': (B, T, count, L)
        kind = self.w_type(join(c_max, c_mean).unsqueeze(2), p).squeeze(-1)  # [c_max; c_mean] · W p: (B, T, types)
        return start, end, kind
