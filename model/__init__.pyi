from .answers import Answer, Logic, Reason, UnitState, Verdict
from .bundle import Reader
from .dataset import LabelCollator, LabelDataset
from .flow.bundle import FlowReader
from .flow.layer import Flow
from .flow.qa.conversations import Conversation, Reply
from .metrics.sharc import score_sharc
from .protocol import Case, Decider, Runtime, TrainableDecider
from .retrieval.retriever import Retriever

__all__ = [
    "Answer",
    "Case",
    "Conversation",
    "Decider",
    "Flow",
    "FlowReader",
    "LabelCollator",
    "LabelDataset",
    "Logic",
    "Reader",
    "Reason",
    "Reply",
    "Retriever",
    "Runtime",
    "TrainableDecider",
    "UnitState",
    "Verdict",
    "score_sharc",
]
