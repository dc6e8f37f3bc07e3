"""Which alignments a person should check first, and what their check says of the labeller."""

from labeling.alignment.records import Alignment
from labeling.alignment.voting import agree


def disagreement(alignment: Alignment) -> float:
    """The share of the votes cast that point away from the chosen span; 1 where the labeller abstained."""
    cast = [vote.span for vote in alignment.votes if vote.span]
    if alignment.span is None or not cast:
        return 1.0
    return sum(not agree(span, alignment.span) for span in cast) / len(cast)


def review_priority(alignment: Alignment, utterances: int) -> tuple[float, int, float]:
    """How much an alignment needs checking. Higher comes first: abstentions, and then the least confident.

    Among equals, it is the question that more `utterances` have, and then the one whose votes disagree more.
    """
    return -(alignment.confidence or 0.0), utterances, disagreement(alignment)


def check_outcome(own: Alignment, checked: Alignment) -> str:
    """How the labeller's `own` alignment stands beside the one that a person has `checked`.

    `accepted`: they are the same. `reworded`: only the words differ, and not the main unit, the polarity or the
    relation. `missed`: the labeller abstained, and there is a condition. `wrong`: anything else.
    """
    settles_alike = all(own.truth(answer) == checked.truth(answer) for answer in (True, False))
    if own.span == checked.span and settles_alike:
        return "accepted"
    if own.span is None:
        return "missed"
    return "reworded" if own.unit_index == checked.unit_index and settles_alike else "wrong"
