"""Makes DeBERTa about three times as fast on short texts, with the same results."""

import copy
import functools
from typing import Any

import torch


def narrow_relative_attention(network: torch.nn.Module) -> None:
    """DeBERTa scores each token against all 512 relative positions. Give it only those that the batch can use."""
    module: Any
    for module in network.modules():
        if type(module).__name__ == "DisentangledSelfAttention" and hasattr(module, "pos_ebd_size"):
            module.register_forward_pre_hook(_narrow, with_kwargs=True)
            module.disentangled_attention_bias = functools.partial(_attention_bias, module)


def _narrow(attention: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, Any]:
    embeddings = kwargs["rel_embeddings"]
    middle = len(embeddings) // 2
    reach = min(middle, args[0].size(1))
    return args, {**kwargs, "rel_embeddings": embeddings[middle - reach : middle + reach]}


def _attention_bias(attention: Any, queries: Any, keys: Any, positions: Any, embeddings: Any, scale: Any) -> Any:
    # DeBERTa reads the reach from its module, which threads share. So each call sets it on a shallow copy.
    private = copy.copy(attention)
    private.pos_ebd_size = len(embeddings) // 2
    return type(attention).disentangled_attention_bias(private, queries, keys, positions, embeddings, scale)
