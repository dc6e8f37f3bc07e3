"""A probability of 1 is kept for what the person said outright. Whatever is inferred has less."""

from labeling.evidence.finding import MOST_INFERRED, Finding
from labeling.records import Reading


def inferred(probability: float = 1.0) -> float:
    """Return the probability of something that a model, a search or a calculation gave."""
    return min(probability, MOST_INFERRED)


def of_reply(reply: Finding) -> float:
    """Return how sure a reply's reading is. It is 1 only for a plain yes, no or "I don't know"."""
    if reply.holds is not None:
        return reply.probability
    return 1.0 if reply.reading in (Reading.CORRECTED, Reading.UNSURE) else MOST_INFERRED


def rounded(probability: float, digits: int) -> float:
    """Return a probability to show. One that is under 1 is never rounded up to it."""
    return round(probability if probability >= 1 else min(probability, 1 - 10**-digits), digits)
