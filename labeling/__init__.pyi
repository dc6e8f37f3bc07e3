from .alignment import Alignment, Correction, Vote
from .analysis import analyse_functions
from .functions.user import LabelingFunction, Proposal, labeling_function
from .in_memory import Labelled, label
from .labelers.base import Labeler, TrainingData
from .labelers.combined import CombinedLabeler
from .labelers.edit_distance import EditDistanceLabeler
from .labelers.semantic import SemanticLabeler
from .positions import token_positions
from .records import DECISIONS, STATES, Turn, Utterance
from .registry import LABELERS
from .replies.reading import read_reply
from .rule import Rule
from .words import Rarity

__all__ = [
    "DECISIONS",
    "LABELERS",
    "STATES",
    "Alignment",
    "CombinedLabeler",
    "Correction",
    "EditDistanceLabeler",
    "Labeler",
    "LabelingFunction",
    "Labelled",
    "Proposal",
    "Rarity",
    "Rule",
    "SemanticLabeler",
    "TrainingData",
    "Turn",
    "Utterance",
    "Vote",
    "analyse_functions",
    "label",
    "labeling_function",
    "read_reply",
    "token_positions",
]
