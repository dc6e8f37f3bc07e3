"""Reads a reply with an entailment model: whether it makes the question's statement true or false."""

from collections.abc import Sequence

from clausewise.text_models import EntailmentModel
from labeling.records import Turn
from labeling.retelling import retell

_SURE = 0.97


def entailed_answers(pairs: Sequence[tuple[str, str]], model: str, device: str) -> list[bool | None]:
    """Return, for each (question, reply), True or False where the `model` is sure, and otherwise None."""
    statements = [(reply, retell(Turn(question, True)) or question) for question, reply in pairs]
    rows = EntailmentModel.shared(model, device).probabilities(statements)
    return [True if entails > _SURE else False if contradicts > _SURE else None for entails, contradicts, _ in rows]
