"""What every Clausewise package shares: the error type, format versions and the training set-up."""

from clausewise.errors import ClausewiseError
from clausewise.settings import Job, TrainingSettings

__all__ = ["ClausewiseError", "Job", "TrainingSettings"]
