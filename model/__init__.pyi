from .answers import Answer, Logic, UnitState
from .bundle import Reader
from .dataset import LabelCollator, LabelDataset
from .metrics.sharc import score_sharc

__all__ = ["Answer", "LabelCollator", "LabelDataset", "Logic", "Reader", "UnitState", "score_sharc"]
