"""What a statement says of a condition."""

from typing import NamedTuple

from labeling.quantities import Range
from labeling.records import STATES, Reading, Reply

MOST_INFERRED = 0.99
"""A probability of 1 is kept for what the person said outright."""
SURE, _DISPUTES = 0.6, 0.2
"""What a sentence or a number needs to settle a condition, and what the opposite reading needs to keep it open."""


class Claim(NamedTuple):
    """A condition, as it is compared with a person's words."""

    question: str
    quote: str
    negated: bool
    """Whether Yes to the question makes the quote false."""


class Amount(NamedTuple):
    """The values that a person's `words` allow."""

    extent: Range
    words: str
    probability: float


class Finding(NamedTuple):
    """The probabilities that a person's `words` make a condition `true`, and `false`. `Finding()` leaves it open."""

    true: float = 0.0
    false: float = 0.0
    words: str = ""
    reading: Reading = Reading.ENTAILMENT
    """How the words were read, or why they were not."""

    @classmethod
    def stated(cls, holds: bool, words: str) -> "Finding":
        """Return the finding for words that say outright whether the condition holds."""
        return cls(float(holds), float(not holds), words, Reading.WORDS)

    @classmethod
    def of(cls, reply: Reply) -> "Finding":
        """Return the finding for a reply that has been read. Only plain words and a person's answer are certain."""
        probability = 1.0 if reply.reading in (Reading.WORDS, Reading.CORRECTED) else MOST_INFERRED
        true, false = (probability * (reply.answer is answer) for answer in (True, False))
        return cls(true, false, reply.text, Reading(reply.reading))

    @property
    def open(self) -> float:
        """The probability that the words settle nothing."""
        return max(0.0, 1 - self.true - self.false)

    @property
    def holds(self) -> bool | None:
        """True or False where that is at least as likely as not, and otherwise None."""
        return self.true > self.false if max(self.true, self.false) >= 0.5 else None

    @property
    def state(self) -> str:
        """The likeliest of `STATES`."""
        return STATES[(self.true, self.false, self.open).index(self.probability)]

    @property
    def probability(self) -> float:
        """The probability of `state`."""
        return max(self.true, self.false, self.open)

    def if_sure(self) -> "Finding":
        """Return a scenario's finding if it is sure one way and not likely the other, and else an open one."""
        lesser, greater = sorted(self[:2])
        is_sure = greater >= SURE and lesser < _DISPUTES
        return self if is_sure else Finding(reading=self.reading)

    def reversed_if(self, negated: bool) -> "Finding":
        """Return what the same words say of the opposite condition, if `negated`, and else this finding."""
        return self._replace(true=self.false, false=self.true) if negated else self
