"""The small layers that FlowQA is made of. Each takes (dialogues, turns, positions, width)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, scaled_dot_product_attention

MASKED = -1e4
"""The logit of a choice that is ruled out."""


def join(*parts: Tensor) -> Tensor:
    """The papers' [a; b]: concatenation along the last axis."""
    return torch.cat(parts, dim=-1)


class SequenceDropout(nn.Dropout):
    """One mask for all the positions of a sequence."""

    def forward(self, x: Tensor) -> Tensor:
        return x * dropout(torch.ones_like(x[..., :1, :]), self.p) if self.training else x


class BiLstm(nn.Module):
    """Neither direction reads padding. Packing would do that too, at several times the cost on a processor."""

    def __init__(self, input_size: int, hidden_size: int, rate: float) -> None:
        super().__init__()
        self.dropout = SequenceDropout(rate)
        self.onward, self.backward = (nn.LSTM(input_size, hidden_size, batch_first=True) for _ in range(2))

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        """From x (B, T, L, input_size) and its mask (B, T, L) to both directions' states (B, T, L, 2h)."""
        rows, lengths = self.dropout(x).flatten(0, 1), mask.sum(dim=-1).view(-1, 1)
        count, width, _ = rows.shape
        # Indices that reverse each row's tokens, and leave its padding at the end.
        mirror = (lengths - 1 - torch.arange(width, device=x.device)) % width
        mirror = (mirror + width * torch.arange(count, device=x.device).view(-1, 1)).flatten()

        def flip(states: Tensor) -> Tensor:
            return states.flatten(0, 1).index_select(0, mirror).view(count, width, -1)

        onward = self.onward(rows)[0]  # (B·T, L, h)
        backward = flip(self.backward(flip(rows))[0])  # (B·T, L, h)
        return join(onward, backward).unflatten(0, x.shape[:2])


class Attention(nn.Module):
    """Each x fetches `values` by the scores ReLU(Ux)ᵀ D ReLU(Uy), with D diagonal."""

    def __init__(self, input_size: int, size: int, rate: float) -> None:
        super().__init__()
        self.dropout, self.u = SequenceDropout(rate), nn.Linear(input_size, size, bias=False)
        self.d = nn.Parameter(torch.full((size,), size**-0.5))

    def forward(self, x: Tensor, y: Tensor, values: Tensor, allowed: Tensor) -> Tensor:
        """For each of X positions, a mean of the `values` (B, T, Y, v) at the `allowed` ones of Y: (B, T, X, v)."""
        queries = self.u(self.dropout(x)).relu()  # ReLU(Ux): (B, T, X, size)
        keys = queries if y is x else self.u(self.dropout(y)).relu()  # ReLU(Uy): (B, T, Y, size)
        return scaled_dot_product_attention(queries * self.d, keys, values, allowed, scale=1.0)


def weighted_mean(x: Tensor, logits: Tensor, mask: Tensor) -> Tensor:
    """The mean of x (…, L, width) over the positions in `mask`, weighted by the softmax of `logits` (…, L)."""
    return (logits.masked_fill(~mask, MASKED).softmax(dim=-1).unsqueeze(-1) * x).sum(dim=-2)


class Bilinear(nn.Module):
    """x_j · W p at each position j, for several W: (dialogues, turns, count, positions)."""

    def __init__(self, x_size: int, p_size: int, count: int = 1) -> None:
        super().__init__()
        self.count, self.w = count, nn.Linear(p_size, count * x_size)

    def forward(self, x: Tensor, p: Tensor) -> Tensor:
        w_p = self.w(p).unflatten(-1, (self.count, -1))  # (B, T, count, x_size)
        return w_p @ x.transpose(-1, -2)  # (B, T, count, L)
