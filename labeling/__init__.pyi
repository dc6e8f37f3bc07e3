from .alignment import Alignment, Vote
from .analysis import analyse_functions
from .in_memory import Labelled, label
from .labelers import CombinedLabeler, EditDistanceLabeler
from .positions import token_positions
from .records import DECISIONS, STATES, Turn, Utterance
from .words import Rarity

__all__ = [
    "DECISIONS",
    "STATES",
    "Alignment",
    "CombinedLabeler",
    "EditDistanceLabeler",
    "Labelled",
    "Rarity",
    "Turn",
    "Utterance",
    "Vote",
    "analyse_functions",
    "label",
    "token_positions",
]
