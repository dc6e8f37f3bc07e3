"""Questions that differ only in a limit, such as "Are you over 75?" and "Are you 62 or older?"."""

import re
from typing import NamedTuple, Self

from labeling.quantities import Quantity, find_quantities, implies
from segmenter.english.lexicon import BE, DO
from segmenter.english.negations import negations
from segmenter.english.words import words_of

_OF_ONE_VALUE = re.compile(rf"{BE} (?:you|(?:your|the)(?: \w+){{1,3}})|{DO} you \w+")
"""A measure that has one value. "Do you have a child under 5?" has not: another child may be over 10."""
_POINTS = re.compile(r"\b(?:it|this|that|they|he|she)\b")
"""In "Is it over £100?" and "Is it over £500?", "it" may be two things."""
_SEVERAL = frozenset("a an and or any all both each either".split())
_AGE_WORDS = frozenset("age aged old".split())


class Limit(NamedTuple):
    """A question's one comparison, and its other words, which say what is measured and whose it is."""

    measure: str
    quantity: Quantity

    @classmethod
    def of(cls, question: str) -> Self | None:
        """Return the question's limit, or None unless it has just one, denies nothing and names what it measures."""
        quantities = find_quantities(question)
        if len(quantities) != 1 or quantities[0].range.low == quantities[0].range.high:
            return None
        (start, end), all_words = quantities[0].phrase, words_of(question)
        words = [word for word in all_words if not (word.is_punctuation or start <= word.start < end)]
        measure = " ".join(word.form for word in words if word.form not in _AGE_WORDS)
        return None if negations(words) or _POINTS.search(measure) else cls(measure, quantities[0])

    def answers(self, other: "Limit", answer: bool) -> bool | None:
        """Return the answer to `other`, of the same measure, that follows from this `answer`, if one does."""
        known, asked = self.quantity, other.quantity
        if bool(known.per) != bool(asked.per):
            return None
        follows = implies(known._replace(negated=not answer), asked)
        has_one_value = _OF_ONE_VALUE.fullmatch(self.measure) and _SEVERAL.isdisjoint(self.measure.split())
        if has_one_value:
            return follows
        narrower, wider = (known, asked) if answer else (asked, known)
        return answer if implies(narrower, wider) else None
