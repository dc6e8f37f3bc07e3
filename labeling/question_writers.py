"""What writes the question that settles a condition: patterns here, or a bundle's trained rephraser."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from segmenter.english.asking import condition_question
from segmenter.english.cleaning import plain_copy
from segmenter.units import Span


class Topic(NamedTuple):
    """The words of a rule text to ask about."""

    rule_text: str
    span: Span
    lead: str = ""
    """The words that they complete, if those are known, such as "your vehicle is"."""


class Written(NamedTuple):
    """A follow-up question."""

    question: str
    negated: bool | None = None
    """Whether Yes makes its topic false. None if the writer cannot tell."""


class QuestionWriter(Protocol):
    """Anything that turns conditions into questions."""

    def write(self, topics: Sequence[Topic]) -> list[Written]:
        """Return a question for each topic, in order."""


class PatternWriter:
    """Writes with no model: "not own a car" after "You must" gives "Do you own a car?", which is `negated`."""

    def write(self, topics: Sequence[Topic]) -> list[Written]:
        """Return a question for each topic, in order."""
        return [Written(*condition_question(_plain_words(text, span), lead)) for text, span, lead in topics]


def _plain_words(text: str, span: Span) -> str:
    plain = plain_copy(text).part(*span).text
    return " ".join((plain if plain.strip() else text[slice(*span)]).split()).rstrip(".:")
