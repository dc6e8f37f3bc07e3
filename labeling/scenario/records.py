"""What is said of one unit under one scenario."""

from collections.abc import Sequence
from typing import NamedTuple


class ScenarioVote(NamedTuple):
    """A function's probabilities that the scenario makes the unit true, and false. Two zeros are a vote for open."""

    function: str
    entailment: float
    contradiction: float


class ScenarioLabel(NamedTuple):
    """The fields mean what the columns of `scenarios/` do."""

    state: str | None
    """One of `STATES`, or None where the votes are unsure."""
    suggested: str
    """The state that the votes favour, even if a correction overrules it."""
    probability: float
    """Of the suggested state."""
    words: str | None
    votes: Sequence[ScenarioVote]
    corrected: bool = False
