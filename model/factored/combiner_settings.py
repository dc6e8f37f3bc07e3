"""The hyperparameters of the factored reader's gradient-boosted trees."""

from dataclasses import dataclass

from clausewise.errors import ClausewiseError


@dataclass(frozen=True, kw_only=True)
class CombinerSettings:
    """The `--combiner-…` options."""

    rounds: int = 200
    logic_rounds: int = 150
    leaves: int = 12
    learning_rate: float = 0.05
    folds: int = 5
    simulations: int = 2
    """Copies of each dialogue without a scenario in which some turns are replaced by the scenario model's scores."""

    def __post_init__(self) -> None:
        least = {"rounds": 1, "logic_rounds": 1, "leaves": 2, "learning_rate": 1e-6, "folds": 2, "simulations": 0}
        for name, value in vars(self).items():
            if not value >= least[name]:
                raise ClausewiseError(f"{name} must be at least {least[name]}, not {value}.")
