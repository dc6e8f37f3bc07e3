"""What FlowPipeline and FlowReader ask of a data set.

A cached run reads these objects, so the methods that need torch or NLTK import them when called.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from model.flow.settings import FlowSettings

if TYPE_CHECKING:
    from clausewise.networks.training import Job
    from model.flow.bundle import FlowReader
    from model.flow.stored import FlowModel

Rows = Sequence[Mapping[str, Any]]
"""Rows of a data set's table."""


class Evaluation(NamedTuple):
    """A model's answers to one split, and their scores."""

    predictions: str
    """The text of `predictions.json`."""
    transcripts: dict[str, dict[str, Any]]
    """By dialogue id: its `questions`, the model's `answers`, and the `gold` ones."""
    metrics: dict[str, Any]
    """Empty, or all None, if the split has no gold answers."""


class FlowDataset(ABC):
    """All that differs between FlowDelta's data sets: their files, settings, model and scores."""

    name: str
    """What --dataset and a bundle call it."""
    file_word: str
    """The word that marks its files, such as `scene` in scene-train.tsv."""
    suffix: str
    """How its files' names end."""
    downloads: Mapping[str, str]
    """The checksum of each official file, by address. It is empty where none is published."""
    table: str
    """The Parquet table that its records are stored in."""
    histories: tuple[str, ...]
    """Whose earlier answers its model may be shown. The first is the default."""
    epoch_chosen_on: str
    """The rows that choose the best epoch: the `dev` split, or the `tuning` rows of train."""

    def check_architecture(self, architecture: str) -> None:  # noqa: B027
        """Raise ClausewiseError if this architecture cannot read the data set. By default, each can."""

    @abstractmethod
    def settings(self, profile: str, architecture: str) -> dict[str, Any]:
        """The fields of `FlowSettings` that the data set changes, under this profile and architecture."""

    @abstractmethod
    def model_class(self) -> "type[FlowModel[Any]]":
        """The kind of model that encodes and answers its dialogues."""

    @abstractmethod
    def train(
        self, train_rows: Rows, dev_rows: Rows, settings: FlowSettings, variant: str, job: "Job"
    ) -> "tuple[FlowModel[Any], list[float]]":
        """The model of the best epoch, and each epoch's score on the rows that `epoch_chosen_on` names."""

    @abstractmethod
    def evaluate(self, reader: "FlowReader", rows: Rows, history: str) -> Evaluation:
        """Answer the rows with one of `histories`, and score the answers."""
