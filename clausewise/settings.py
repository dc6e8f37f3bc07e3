"""The hyperparameters that every network has."""

from dataclasses import dataclass
from pathlib import Path

from clausewise.errors import ClausewiseError


def check_choice(name: str, value: str, *choices: str) -> None:
    """Raise `ClausewiseError` unless `value`, of the setting `name`, is among `choices`."""
    if value not in choices:
        raise ClausewiseError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


@dataclass(frozen=True)
class Job:
    """How and where to train. Training goes on from the last checkpoint in `checkpoints`, if there is one."""

    seed: int = 0
    device: str = "auto"
    checkpoints: Path | None = None


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    """How a network is trained. A value out of range raises `ClausewiseError`."""

    model: str = "sentence-transformers/all-MiniLM-L6-v2"
    """A hub name, a folder, or `tiny` for a small untrained network."""
    epochs: int = 3
    max_steps: int = 0
    """Stop after this many updates; 0 means no limit."""
    batch_size: int = 16
    """Examples in one update."""
    accumulation: int = 1
    """Parts that a batch is cut into, to fit a small device."""
    learning_rate: float = 1e-4
    head_learning_rate: float = 0.0
    """For the layers that are not pretrained; 0 means `learning_rate`."""
    warmup: float = 0.1
    weight_decay: float = 0.01
    max_gradient_norm: float = 1.0
    frozen_layers: int = 1
    """Lowest layers left as pretrained, counting the embeddings as the first."""
    precision: str = "float32"
    """Of training's arithmetic. `bfloat16` is faster only on hardware that has it. Weights stay float32."""
    checkpoint_seconds: float = 60.0

    def __post_init__(self) -> None:
        for name in ("epochs", "batch_size", "accumulation", "learning_rate"):
            if getattr(self, name) <= 0:
                raise ClausewiseError(f"{name} must be above 0, not {getattr(self, name)}.")
        for name, value in vars(self).items():
            if isinstance(value, int | float) and not value >= 0:
                raise ClausewiseError(f"{name} must be 0 or more, not {value}.")
            if name.endswith(("warmup", "dropout")) and value >= 1:
                raise ClausewiseError(f"{name} is a share and must be below 1, not {value}.")
        check_choice("precision", self.precision, "float32", "bfloat16")
        if self.batch_size % self.accumulation:
            raise ClausewiseError(f"accumulation ({self.accumulation}) must divide batch_size ({self.batch_size}).")
