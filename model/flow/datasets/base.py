"""What FlowPipeline asks of a data set.

A cached run reads these objects, so they load no network, and the methods that need NLTK import it when called.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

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
    """All that differs between FlowDelta's data sets: their files, settings and scores."""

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
    def evaluate(self, rows: Rows, predicted: Sequence[Sequence[Any]]) -> Evaluation:
        """Write down and score a model's output for each turn of each row."""
