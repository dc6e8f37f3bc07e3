"""What the two kinds of Flow model share: a network, and how it is trained and stored."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from torch import Tensor
from transformers import AutoModel, set_seed

from clausewise.networks.pretrained import load_pretrained
from clausewise.networks.storing import load_network, save_network
from clausewise.networks.training import Job, train
from model.flow.datasets.base import FlowDataset
from model.flow.padding import padded_tokens
from model.flow.settings import FlowSettings

_KIND = "flow model"
DatasetT = TypeVar("DatasetT", bound=FlowDataset)


class FlowModel(ABC, Generic[DatasetT]):
    """A network with its tokenizer, its settings and the data set that it is for."""

    def __init__(self, network: Any, tokenizer: Any, settings: FlowSettings, dataset: DatasetT) -> None:
        self.network, self.tokenizer, self.settings, self.dataset = network, tokenizer, settings, dataset

    @staticmethod
    @abstractmethod
    def build(encoder: Any, settings: FlowSettings, dataset: DatasetT, variant: str) -> Any:
        """The untrained network."""

    @abstractmethod
    def collate(self, batch: Sequence[Any]) -> dict[str, Tensor]:
        """The encoded dialogues as one padded batch."""

    @classmethod
    def untrained(
        cls, settings: FlowSettings, dataset: DatasetT, variant: str, texts: Iterable[str], seed: int
    ) -> Self:
        """A new model over `settings.model`. The `tiny` encoder takes its vocabulary from `texts`."""
        set_seed(seed)
        encoder, tokenizer = load_pretrained(settings.model, AutoModel, texts)
        return cls(cls.build(encoder, settings, dataset, variant), tokenizer, settings, dataset)

    @classmethod
    def load(cls, folder: Path, dataset: DatasetT, variant: str, device: str) -> Self:
        """The model that `save` wrote to `folder`."""

        def build(config: Any, settings: dict[str, Any]) -> Any:
            encoder = AutoModel.from_config(config, trust_remote_code=False)
            return cls.build(encoder, FlowSettings(**settings), dataset, variant)

        network, tokenizer, settings = load_network(folder, _KIND, build, device)
        return cls(network, tokenizer, FlowSettings(**settings), dataset)

    def fits(self, batch: Sequence[Any]) -> bool:
        """Whether these encoded dialogues, once padded, keep to `batch_tokens`."""
        return padded_tokens(*batch) <= self.settings.batch_tokens

    def train(self, examples: Sequence[Any], score: Callable[[], float] | None, job: Job) -> list[float]:
        """Train on encoded dialogues, keep the epoch with the best `score`, and return each epoch's."""
        return train(
            self.dataset.name,
            self.network,
            examples,
            collate=self.collate,
            length=padded_tokens,
            score=score,
            settings=self.settings,
            job=job,
            fits=self.fits,
        )

    def save(self, folder: Path) -> None:
        """Write the weights, the tokenizer and the settings."""
        save_network(folder, _KIND, self.network, self.network.config, self.tokenizer, self.settings)
