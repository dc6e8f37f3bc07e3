"""The Flow layer: a GRU that runs over a dialogue's turns, at each position of the passage."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from clausewise.settings import check_choice
from model.flow.settings import VARIANTS

# What a variant feeds the GRU beside c_t, from its states of one, two and three turns ago.
_GAINS: dict[str, Callable[[Tensor, Tensor, Tensor], list[Tensor]]] = {
    "flow": lambda f1, f2, f3: [],
    "delta": lambda f1, f2, f3: [f1 - f2],
    "skip": lambda f1, f2, f3: [f1 - f3],
    "double": lambda f1, f2, f3: [f1 - f2, f2 - f3],
    "hadamard": lambda f1, f2, f3: [f1 * f2],
}


class Flow(nn.Module):
    """From (dialogues, turns, positions, input_size) to (dialogues, turns, positions, width). `none` is 0 wide."""

    def __init__(self, input_size: int, hidden_size: int, variant: str = "delta") -> None:
        super().__init__()
        check_choice("variant", variant, *VARIANTS)
        self.variant, self.width = variant, 0 if variant == "none" else hidden_size
        if self.width:
            gains = len(_GAINS[variant](*torch.zeros(3)))
            self.cell = nn.GRUCell(input_size + gains * hidden_size, hidden_size)

    def forward(self, c: Tensor) -> Tensor:
        """The flow f from the passage's states c. Shapes: B dialogues, T turns, L positions, h wide."""
        if not self.width:
            return c[..., :0]
        dialogues, _, positions, _ = c.shape
        f = [c.new_zeros(dialogues * positions, self.width)] * 3  # The states before the first turn: (B·L, h)
        for c_t in c.unbind(dim=1):
            gains = _GAINS[self.variant](f[-1], f[-2], f[-3])  # For FlowDelta, f_{t-1} - f_{t-2}: (B·L, h)
            f_t = self.cell(torch.cat([c_t.flatten(0, 1), *gains], dim=-1), f[-1])  # GRU([c_t; gains], f_{t-1})
            f.append(f_t)
        return torch.stack([f_t.unflatten(0, (dialogues, positions)) for f_t in f[3:]], dim=1)  # (B, T, L, h)
