"""What the two kinds of Flow model share: a network, and how it is stored."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from transformers import AutoModel, set_seed

from clausewise.networks import load_network, save_network
from clausewise.pretrained import load_pretrained
from model.flow.padding import padded_tokens
from model.flow.settings import FlowSettings

_KIND = "flow model"


class FlowModel(ABC):
    def __init__(self, network: Any, tokenizer: Any, settings: FlowSettings, dataset: str) -> None:
        self.network, self.tokenizer, self.settings, self.dataset = network, tokenizer, settings, dataset

    @staticmethod
    @abstractmethod
    def build(encoder: Any, settings: FlowSettings, dataset: str, variant: str) -> Any:
        """The untrained network."""

    @classmethod
    def untrained(cls, settings: FlowSettings, dataset: str, variant: str, texts: Iterable[str], seed: int) -> Self:
        set_seed(seed)
        encoder, tokenizer = load_pretrained(settings.model, AutoModel, texts)
        return cls(cls.build(encoder, settings, dataset, variant), tokenizer, settings, dataset)

    @classmethod
    def load(cls, folder: Path, dataset: str, variant: str, device: str) -> Self:
        def build(config: Any, settings: dict[str, Any]) -> Any:
            encoder = AutoModel.from_config(config, trust_remote_code=False)
            return cls.build(encoder, FlowSettings(**settings), dataset, variant)

        network, tokenizer, settings = load_network(folder, _KIND, build, device)
        return cls(network, tokenizer, FlowSettings(**settings), dataset)

    def fits(self, batch: Sequence[Any]) -> bool:
        return padded_tokens(*batch) <= self.settings.batch_tokens

    def save(self, folder: Path) -> None:
        save_network(folder, _KIND, self.network, self.network.config, self.tokenizer, self.settings)
