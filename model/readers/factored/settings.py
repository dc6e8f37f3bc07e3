"""The factored reader's hyperparameters. The defaults are the `cpu` profile's."""

from dataclasses import dataclass

from clausewise.errors import ClausewiseError
from clausewise.settings import TrainingSettings


@dataclass(frozen=True, kw_only=True)
class ScenarioSettings(TrainingSettings):
    """The `--scenario-…` options."""

    model: str = "cross-encoder/nli-deberta-v3-xsmall"
    epochs: int = 2
    learning_rate: float = 8e-5
    frozen_layers: int = 5
    folds: int = 2
    """Copies that are each tuned without a part of train, and then averaged."""
    neutral_ratio: float = 2.0
    """Neutral pairs trained on for each pair that a scenario settles."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.folds < 2:
            raise ClausewiseError(f"folds must be at least 2, not {self.folds}.")
