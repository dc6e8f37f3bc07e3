from .answers import Answer, Logic, Reason, Screening, UnitState, UnreadReply, Verdict
from .bundle import Reader
from .dataset import LabelCollator, LabelDataset
from .flow.bundle import FlowReader
from .flow.datasets.conversational import Conversation, Reply
from .flow.layer import Flow
from .metrics.sharc import score_sharc
from .protocol import Case, Decider, Runtime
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
    "Screening",
    "UnitState",
    "UnreadReply",
    "Verdict",
    "score_sharc",
]
