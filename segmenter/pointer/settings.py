"""The pointer segmenter's hyperparameters."""

from dataclasses import dataclass

from clausewise.settings import TrainingSettings


@dataclass(frozen=True, kw_only=True)
class SegmenterSettings(TrainingSettings):
    model: str = "cross-encoder/nli-deberta-v3-xsmall"
    epochs: int = 2
    batch_size: int = 32
    learning_rate: float = 3e-4
    frozen_layers: int = 3
    head_learning_rate: float = 1e-3
    hidden_size: int = 128
    dropout: float = 0.1
