"""FlowDelta's hyperparameters. The profile sets them for each data set."""

from dataclasses import dataclass

from clausewise.errors import ClausewiseError
from clausewise.settings import TrainingSettings, check_choice

VARIANTS = ("delta", "flow", "skip", "double", "hadamard", "none")


@dataclass(frozen=True, kw_only=True)
class FlowSettings(TrainingSettings):
    """The --flow-… options. A setting that only one architecture or data set reads says which."""

    architecture: str = "flowqa"
    """`flowqa` is FlowDeltaQA, whose encoder stays as pretrained; `bert` is BERT-FlowDelta."""
    epochs: int = 5
    batch_size: int = 2
    """Dialogues in one update, at most."""
    batch_tokens: int = 10_000
    """Turns times tokens in one batch, at most."""
    learning_rate: float = 3e-3
    max_gradient_norm: float = 10.0
    dropout: float = 0.2
    marks: int = 2
    """N, the earlier answers that are marked in the passage."""
    answer_tokens: int = 45
    decoding: str = "likeliest"
    """Which span answers: the `likeliest`, as in the paper, or the one with the best `expected-f1`."""
    encoder_layers: int = 3
    """`flowqa`: the encoder's layers that are run; 0 leaves its word vectors."""
    word_size: int = 64
    hidden_size: int = 48
    attention_size: int = 48
    question_tokens: int = 64
    """`bert`: the width that every question is padded to."""
    window: int = 512
    stride: int = 128
    copies: int = 1
    """SCONE: how many times an epoch shows each episode, retold in other colours, shapes or directions."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("architecture", self.architecture, "flowqa", "bert")
        check_choice("decoding", self.decoding, "likeliest", "expected-f1")
        for name in ("batch_tokens", "answer_tokens", "word_size", "hidden_size", "attention_size", "stride", "copies"):
            if getattr(self, name) < 1:
                raise ClausewiseError(f"{name} must be above 0, not {getattr(self, name)}.")
        if self.architecture == "bert" and self.stride >= self.window - self.question_tokens:
            raise ClausewiseError("stride must be below window less question_tokens, or the windows would skip words.")
