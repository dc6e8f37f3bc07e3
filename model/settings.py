"""The hyperparameters of DISCERN, the question models and the student. The defaults are the `cpu` profile's."""

from dataclasses import dataclass

from clausewise.errors import ClausewiseError
from clausewise.settings import TrainingSettings, check_choice


@dataclass(frozen=True, kw_only=True)
class DecisionSettings(TrainingSettings):
    """The `--decision-…` options."""

    model: str = "cross-encoder/nli-deberta-v3-xsmall"
    epochs: int = 2
    frozen_layers: int = 5
    head_learning_rate: float = 3e-4
    layers: int = 2
    """L, the inter-sentence transformer's depth."""
    entailment_weight: float = 3.0
    """λ of equation 9."""
    dropout: float = 0.1
    encoder_dropout: float = 0.0
    """Within the pretrained encoder. On a processor, drawing its masks takes a quarter of each update."""
    pooling: str = "mean"
    """A sequence's vector: the encoder's state at the `marker` before it, or the `mean` of its tokens' states."""
    vectors: str = "both"
    """What equations 4 and 6 read of a condition: `entailment` is V_EDU alone, and `encoded` is ẽ alone."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("pooling", self.pooling, "marker", "mean")
        check_choice("vectors", self.vectors, "both", "entailment", "encoded")


@dataclass(frozen=True, kw_only=True)
class SpanSettings(TrainingSettings):
    """The `--span-…` options."""

    epochs: int = 2
    learning_rate: float = 2e-4
    head_learning_rate: float = 1e-3
    dropout: float = 0.1


@dataclass(frozen=True, kw_only=True)
class RephraserSettings(TrainingSettings):
    """The `--rephraser-…` options."""

    model: str = "google/flan-t5-small"
    learning_rate: float = 5e-4
    beams: int = 2
    context: int = 60
    """Characters of the rule text that are read on each side of the span."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.beams < 1:
            raise ClausewiseError(f"beams must be above 0, not {self.beams}.")


@dataclass(frozen=True, kw_only=True)
class StudentSettings(TrainingSettings):
    """The `--student-…` options. With a `model` of `none`, a bundle holds the labeller's own models."""

    model: str = "cross-encoder/nli-deberta-v3-xsmall"
    embedding_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    """The sentence encoder that goes with it, as it is."""
    epochs: int = 1
    batch_size: int = 32
    learning_rate: float = 8e-5
    frozen_layers: int = 5
