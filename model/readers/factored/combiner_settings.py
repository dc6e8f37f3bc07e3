"""The hyperparameters of the factored reader's gradient-boosted trees."""

from dataclasses import dataclass

from clausewise.errors import ClausewiseError


@dataclass(frozen=True, kw_only=True)
class CombinerSettings:
    """The `--combiner-…` options."""

    rounds: int = 200
    logic_rounds: int = 150
    leaves: int = 12
    decision_leaves: int = 6
    """Of the trees that decide. Their rows repeat a few hundred rules, so larger trees overfit."""
    learning_rate: float = 0.05
    folds: int = 5
    simulations: int = 2
    """Copies of each dialogue without a scenario in which some turns are replaced by the scenario model's scores."""
    tree_weight: float = 0.2
    """The share of the decision that goes to the wording's own logic, where that is certain and fits the dialogue."""
    caution: float = 0.5
    """Yes counts for less by this times the probability of No, and the reverse. So in doubt, the reader asks."""
    least_condition: float = 0.2
    """A unit that is less likely to be a condition, and is none by its wording, is not read with the scenario."""

    def __post_init__(self) -> None:
        least = {"rounds": 1, "logic_rounds": 1, "leaves": 2, "learning_rate": 1e-6, "folds": 2, "simulations": 0}
        least["decision_leaves"] = 2
        for name, value in vars(self).items():
            if not value >= least.get(name, 0):
                raise ClausewiseError(f"{name} must be at least {least.get(name, 0)}, not {value}.")
        if self.tree_weight > 1:
            raise ClausewiseError(f"tree_weight is a share and must be at most 1, not {self.tree_weight}.")
