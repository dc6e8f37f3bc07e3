"""The small layers that FlowQA is made of. Each takes (dialogues, turns, positions, width)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, scaled_dot_product_attention

MASKED = -1e4


def join(*parts: Tensor) -> Tensor:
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
        rows, lengths = self.dropout(x).flatten(0, 1), mask.sum(dim=-1).view(-1, 1)
        count, width, _ = rows.shape
        mirror = (lengths - 1 - torch.arange(width, device=x.device)) % width
        mirror = (mirror + width * torch.arange(count, device=x.device).view(-1, 1)).flatten()

        def flip(states: Tensor) -> Tensor:
            return states.flatten(0, 1).index_select(0, mirror).view(count, width, -1)

        return join(self.onward(rows)[0], flip(self.backward(flip(rows))[0])).unflatten(0, x.shape[:2])


class Attention(nn.Module):
    """Each x fetches `values` by the scores ReLU(Ux)ᵀ D ReLU(Uy), with D diagonal."""

    def __init__(self, input_size: int, size: int, rate: float) -> None:
        super().__init__()
        self.dropout, self.u = SequenceDropout(rate), nn.Linear(input_size, size, bias=False)
        self.d = nn.Parameter(torch.full((size,), size**-0.5))

    def forward(self, x: Tensor, y: Tensor, values: Tensor, allowed: Tensor) -> Tensor:
        queries = self.u(self.dropout(x)).relu()
        keys = queries if y is x else self.u(self.dropout(y)).relu()
        return scaled_dot_product_attention(queries * self.d, keys, values, allowed, scale=1.0)


def weighted_mean(x: Tensor, logits: Tensor, mask: Tensor) -> Tensor:
    return (logits.masked_fill(~mask, MASKED).softmax(dim=-1).unsqueeze(-1) * x).sum(dim=-2)


class Bilinear(nn.Module):
    """x_j · W p at each position j, for several W: (dialogues, turns, count, positions)."""

    def __init__(self, x_size: int, p_size: int, count: int = 1) -> None:
        super().__init__()
        self.count, self.w = count, nn.Linear(p_size, count * x_size)

    def forward(self, x: Tensor, p: Tensor) -> Tensor:
        return self.w(p).unflatten(-1, (self.count, -1)) @ x.transpose(-1, -2)
