"""The trained EDU segmenter: words in, EDU starts out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from transformers import AutoModel

from clausewise.networks.batching import infer, pad, pad_tokens
from clausewise.networks.pretrained import max_length
from clausewise.networks.storing import load_network, save_network
from segmenter.pointer.network import PointerNetwork
from segmenter.pointer.settings import SegmenterSettings

# A word is represented by its first subword, so the tail of a long address adds nothing.
_SUBWORDS_A_WORD = 16


class Window(NamedTuple):
    """As many of a sentence's words as the encoder reads at once."""

    input_ids: list[int]
    word_positions: list[int]

    @property
    def words(self) -> int:
        return len(self.word_positions) - 1


class PointerSegmenter:
    """A trained network that finds EDUs. Pass it as `edus` to `segment` or `segment_many`."""

    def __init__(self, network: PointerNetwork, tokenizer: Any, settings: SegmenterSettings) -> None:
        self.network, self.tokenizer, self.settings = network, tokenizer, settings

    @classmethod
    def load(cls, folder: str | Path, device: str = "auto") -> Self:
        """Open a folder that `save` wrote, such as a run's `segmenter/`, on a torch device."""

        def build(config: Any, settings: dict[str, Any]) -> PointerNetwork:
            encoder = AutoModel.from_config(config, trust_remote_code=False)
            return PointerNetwork(encoder, settings["hidden_size"], settings["dropout"])

        network, tokenizer, settings = load_network(Path(folder), "segmenter", build, device)
        return cls(network, tokenizer, SegmenterSettings(**settings))

    def save(self, folder: str | Path) -> None:
        """Write the weights, tokenizer and settings into a folder."""
        config = self.network.encoder.config
        save_network(Path(folder), "segmenter", self.network, config, self.tokenizer, self.settings)

    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[list[int]]:
        """For each sentence, the 0-based words that begin an EDU."""
        starts: list[list[int]] = [[] for _ in sentences]
        pending = {index: 0 for index, words in enumerate(sentences) if words}
        while pending:
            windows = [self.window(sentences[index][first:]) for index, first in pending.items()]
            decoded = infer(self.network, self.network.decode, windows, self.collate, lambda w: len(w.input_ids))
            unfinished = {}
            for (index, first), window, window_starts in zip(pending.items(), windows, decoded, strict=True):
                if first + window.words < len(sentences[index]):
                    # The window may have cut its last EDU short, so the next window reads that one again.
                    unfinished[index] = first + (window_starts.pop() if len(window_starts) > 1 else window.words)
                starts[index] += [first + start for start in window_starts]
            pending = unfinished
        return starts

    def window(self, words: Sequence[str]) -> Window:
        """Encode as many of the words, from the first, as fit the encoder."""
        limit = max_length(self.network.encoder)
        spaced = [" " + word.replace("’", "'") for word in words[:limit]]
        ids, positions = [self.tokenizer.cls_token_id], []
        for subwords in self.tokenizer(spaced, add_special_tokens=False)["input_ids"]:
            subwords = subwords[:_SUBWORDS_A_WORD] or [self.tokenizer.unk_token_id]
            if len(ids) + len(subwords) >= limit:
                break
            positions.append(len(ids))
            ids += subwords
        return Window([*ids, self.tokenizer.sep_token_id], [*positions, len(ids)])

    def collate(self, windows: Sequence[Window]) -> dict[str, torch.Tensor]:
        """Pad windows into one batch of the network's inputs."""
        tokens = pad_tokens([window.input_ids for window in windows], self.tokenizer.pad_token_id)
        return {**tokens, "word_positions": pad([window.word_positions for window in windows], 0)}
