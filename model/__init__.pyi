from .answers import Answer, Logic, UnitState
from .bundle import Reader
from .dataset import LabelCollator, LabelDataset
from .flow.bundle import FlowReader
from .flow.layer import Flow
from .flow.qa.conversations import Conversation, Reply
from .metrics.sharc import score_sharc

__all__ = [
    "Answer",
    "Conversation",
    "Flow",
    "FlowReader",
    "LabelCollator",
    "LabelDataset",
    "Logic",
    "Reader",
    "Reply",
    "UnitState",
    "score_sharc",
]
