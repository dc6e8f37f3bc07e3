"""Runs a pretrained network as it is, so that a text's result does not depend on the texts read beside it."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
import transformers

from clausewise.networks.hub import TINY
from clausewise.networks.pretrained import load_pretrained, max_length
from clausewise.networks.storing import choose_device

LOGITS_AND_STATE = "logits and state"
"""An output of a classifier: its logits, and then the mean of one inner layer's tokens."""
_STATE_DEPTH = 5 / 6
"""Where that layer lies. The last ones keep little but the classifier's own answer."""
_TINY_WORDS = "i you do are is have not no a the your my if or and over under own live work get yes . , ?"
_WIDTH_STEP = 4
_BATCH_TOKENS = {"cpu": 128}
_ACCELERATOR_BATCH_TOKENS = 2048


class FrozenNetwork:
    """The model `name` as the transformers class `auto_class`, on `device`. `tiny_config` shapes the model `tiny`."""

    def __init__(self, name: str, auto_class: str, device: str, **tiny_config: Any) -> None:
        self.device = choose_device(device)
        # `tiny` is the same in every process, and loading in the middle of a training run does not change that run.
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(0)
            config = tiny_config if name == TINY else {}
            network, self.tokenizer = load_pretrained(
                name, getattr(transformers, auto_class), [_TINY_WORDS], is_frozen=True, **config
            )
        self.network = network.to(self.device).eval()
        self.max_tokens = max_length(network)

    def run(self, encodings: Sequence[Any], output: str, singly: bool = False) -> Iterator[tuple[int, np.ndarray]]:
        """Yield the index of each of the tokenizer's `encodings`, and its row of the network's `output`.

        The shape of a batch changes the last bits of its results, so a text's length alone chooses that shape, and a
        short batch is filled up with copies. With `singly`, each text is a batch of its own.
        """

        def width_of(index: int) -> int:
            return min(self.max_tokens, -(-len(encodings[index].ids) // _WIDTH_STEP) * _WIDTH_STEP)

        for width, group in itertools.groupby(sorted(range(len(encodings)), key=width_of), width_of):
            indices = list(group)
            size = 1 if singly else max(1, _BATCH_TOKENS.get(self.device.type, _ACCELERATOR_BATCH_TOKENS) // width)
            for start in range(0, len(indices), size):
                batch = indices[start : start + size]
                filled = [encodings[index] for index in batch + batch[:1] * (size - len(batch))]
                yield from zip(batch, self._forward(filled, width, output), strict=False)

    @torch.no_grad()
    def _forward(self, encodings: Sequence[Any], width: int, output: str) -> np.ndarray:
        def padded(field: str, value: int) -> torch.Tensor:
            rows = [getattr(encoding, field) for encoding in encodings]
            return torch.tensor([row + [value] * (width - len(row)) for row in rows], device=self.device)

        inputs = {
            "input_ids": padded("ids", self.tokenizer.pad_token_id or 0),
            "attention_mask": padded("attention_mask", 0),
        }
        if getattr(self.network.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = padded("type_ids", 0)
        if output != LOGITS_AND_STATE:
            return self.network(**inputs)[output].float().cpu().numpy()
        outputs, mask = self.network(**inputs, output_hidden_states=True), inputs["attention_mask"][..., None]
        layer = outputs.hidden_states[round(_STATE_DEPTH * (len(outputs.hidden_states) - 1))]
        return torch.cat([outputs.logits, (layer * mask).sum(dim=1) / mask.sum(dim=1)], dim=1).float().cpu().numpy()
