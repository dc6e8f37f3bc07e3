"""Which alignments a person should check first."""

import math

from labeling.alignment import Alignment
from labeling.voting import agree


def disagreement(alignment: Alignment) -> float:
    """The share of the votes cast that point away from the chosen span; 1 where the labeller abstained."""
    cast = [vote.span for vote in alignment.votes if vote.span]
    if alignment.span is None or not cast:
        return 1.0
    return sum(not agree(span, alignment.span) for span in cast) / len(cast)


def review_priority(alignment: Alignment, utterances: int) -> float:
    """How much an alignment needs checking, given how many `utterances` have its question. Higher comes first.

    Disagreement among the votes counts four times as much as low confidence.
    """
    doubt = 1 - (alignment.confidence or 0.0)
    return (disagreement(alignment) + 0.25 * doubt) * math.log2(2 + utterances)
