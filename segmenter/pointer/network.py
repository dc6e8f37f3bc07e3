"""SegBot's pointer decoder over a pretrained encoder."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, logsigmoid

from clausewise.networks.batching import IGNORE


class PointerNetwork(nn.Module):
    """From an EDU's first word, points at its last.

    Shapes: B sentences, T subwords, N words, M EDUs, H hidden. `word_positions` holds each word's first
    subword and then the closing marker, padded with 0.
    """

    def __init__(self, encoder: Any, hidden_size: int, dropout: float) -> None:
        super().__init__()
        self.encoder = encoder
        width = encoder.config.hidden_size
        self.dropout = nn.Dropout(dropout)
        self.boundary = nn.Sequential(nn.Linear(2 * width, hidden_size), nn.GELU())
        self.initial_state = nn.Linear(width, hidden_size)
        self.decoder = nn.GRU(width, hidden_size, batch_first=True)
        self.w1 = nn.Linear(hidden_size, hidden_size)
        self.w2 = nn.Linear(hidden_size, hidden_size, bias=False)
        self.v = nn.Linear(hidden_size, 1, bias=False)

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, word_positions: Tensor, starts: Tensor, ends: Tensor
    ) -> dict[str, Tensor]:
        """The mean negative log-likelihood of each EDU's end, with the gold starts fed."""
        x, h, state = self._encode(input_ids, attention_mask, word_positions)
        d, _ = self.decoder(_select(x, starts), state)  # (B, M, H)
        log_p = self._point(h, d, starts, _word_counts(word_positions))  # (B, M, N)
        return {"loss": cross_entropy(log_p.flatten(0, 1), ends.flatten(), ignore_index=IGNORE)}

    def decode(self, input_ids: Tensor, attention_mask: Tensor, word_positions: Tensor) -> list[list[int]]:
        """Each sentence's EDU starts: take the best end, restart after it, and stop at the last word."""
        x, h, state = self._encode(input_ids, attention_mask, word_positions)
        counts = _word_counts(word_positions)
        steps = [torch.zeros_like(counts)]  # each (B, 1)
        while (steps[-1] < counts).any():
            start = torch.minimum(steps[-1], counts - 1)
            d, state = self.decoder(_select(x, start), state)
            steps.append(self._point(h, d, start, counts).argmax(-1) + 1)
        rows = zip(torch.cat(steps, dim=1).tolist(), counts.flatten().tolist(), strict=True)
        return [[start for start in row if start < count] for row, count in rows]

    def _encode(self, input_ids: Tensor, attention_mask: Tensor, positions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        subwords = self.dropout(self.encoder(input_ids, attention_mask=attention_mask).last_hidden_state)  # (B, T, ·)
        x = _select(subwords, positions)  # (B, N + 1, ·)
        # The word after a boundary ("if", "which") says more about it than the word before.
        h = self.boundary(torch.cat([x[:, :-1], x[:, 1:]], dim=-1))  # (B, N, H)
        return x, h, torch.tanh(self.initial_state(subwords[:, 0])).unsqueeze(0)

    def _point(self, h: Tensor, d: Tensor, starts: Tensor, counts: Tensor) -> Tensor:
        """The log-probability that the EDU which starts at word m ends at word j, for m <= j < n."""
        u = self.v(torch.tanh(self.w1(h).unsqueeze(1) + self.w2(d).unsqueeze(2))).squeeze(-1)  # (B, M, N)
        j = torch.arange(h.size(1), device=h.device)
        last = counts.unsqueeze(-1) - 1
        allowed = (j >= starts.unsqueeze(-1)) & (j <= last)
        # SegBot takes a softmax of u. A transformer's states say little about which boundary comes first,
        # so the pointer instead stops at j having passed every word since m.
        passed = logsigmoid(-u) * allowed
        stops = logsigmoid(u) * (j != last)
        return (passed.cumsum(-1) - passed + stops).masked_fill(~allowed, -1e9)


def _select(states: Tensor, positions: Tensor) -> Tensor:
    return states.gather(1, positions.unsqueeze(-1).expand(-1, -1, states.size(-1)))


def _word_counts(word_positions: Tensor) -> Tensor:
    return (word_positions > 0).sum(dim=1, keepdim=True) - 1
