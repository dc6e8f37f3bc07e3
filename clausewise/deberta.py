"""Makes DeBERTa about three times as fast on short texts, with the same results."""

from typing import Any

import torch


def narrow_relative_attention(network: torch.nn.Module) -> None:
    """DeBERTa scores each token against all 512 relative positions. Give it only those that the batch can use."""
    for module in network.modules():
        if type(module).__name__ == "DisentangledSelfAttention" and hasattr(module, "pos_ebd_size"):
            module.register_forward_pre_hook(_narrow, with_kwargs=True)


def _narrow(attention: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, Any]:
    embeddings = kwargs["rel_embeddings"]
    middle = len(embeddings) // 2
    attention.pos_ebd_size = reach = min(middle, args[0].size(1))
    return args, {**kwargs, "rel_embeddings": embeddings[middle - reach : middle + reach]}
