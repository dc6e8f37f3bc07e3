from .alignment.functions.user import LabelingFunction, Proposal, labeling_function
from .alignment.labelers.base import Labeler, TrainingData
from .alignment.labelers.combined import CombinedLabeler
from .alignment.labelers.edit_distance import EditDistanceLabeler
from .alignment.labelers.semantic import SemanticLabeler
from .alignment.rarity import Rarity
from .alignment.records import Alignment, Correction, Vote
from .evidence.reader import read_reply
from .in_memory import Labelled, label
from .positions import token_positions
from .quality.analysis import analyse_functions
from .records import DECISIONS, STATES, Turn, Utterance
from .registry import LABELERS
from .rule import Rule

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
