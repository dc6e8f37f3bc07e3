"""A question that the text answers outright: "You must keep paying, even if you stop trading"."""

import re
from typing import NamedTuple

from labeling.rulebook.drafting.outcomes import NOT_ENOUGH, subject_stems
from labeling.rulebook.drafting.second_reading import SecondReading
from labeling.rulebook.drafting.structure import Structure
from labeling.rulebook.formulas import CONSTANTS, Formula
from labeling.rulebook.logic import verdict
from segmenter.english.lexicon import IF
from segmenter.english.negations import is_negative
from segmenter.layout import sentences
from segmenter.units import Span

_SETS_CONDITION = re.compile(rf"(?i)\b(?:(?<!even ){IF}|unless|except|who|whose|where|only)\b|:$")
_MOST_SENTENCES = 3
_VERY_SURE, _SURE, _BORNE_OUT = 0.9, 0.8, 0.5
_OFF_SUBJECT, _BESIDE_THE_POINT = 0.3, 0.5
_UNMOVED = 0.1
"""Under this agreement, the text gives the same answer whether or not the conditions hold."""
_NOT_ENOUGH_TRUST, _DETAIL_TRUST = 0.6, 0.7
_TRUST = 0.85
"""How often such an answer is right where the model is quite sure."""


class Outright(NamedTuple):
    """Logic with no condition, the sentence that it is from, and the probability that it is right."""

    logic: Formula
    sentence: Span
    certainty: float


def outright_answer(
    text: str, question: str, structure: Structure | None, reading: SecondReading, agreement: float
) -> Outright | None:
    """Return the answer, if the whole text gives it, and no condition stands against it.

    It comes from a sentence that sets no condition, from conditions that the question itself states, or from a text
    whose conditions are all about something else. `agreement` is how far the text bears out the `structure`.
    """
    if not structure and (
        denial := next((span for span in _plain_sentences(text) if _is_not_enough(text[slice(*span)], question)), None)
    ):
        return Outright(CONSTANTS["never"], denial, _NOT_ENOUGH_TRUST)
    (whole,) = reading.answers([text], question)
    if abs(whole) < (_SURE if structure else _BORNE_OUT):
        return None
    asked, is_yes = subject_stems(question), whole > 0
    logic, conditions = CONSTANTS["always" if is_yes else "never"], structure.conditions if structure else []
    quotes = {str(index): text[slice(*topic.span)] for index, topic in enumerate(conditions)}
    stated = {name: True for name, quote in quotes.items() if _is_stated(quote, question)}
    if structure and stated and verdict(structure.logic, stated) == is_yes:
        return Outright(logic, conditions[int(next(iter(stated)))].span, _TRUST * abs(whole))
    # A wrong Yes lets anyone in, so it takes more to set the conditions aside than for No.
    off_subject = 0.0 if is_yes or not structure else structure.doubts["off_subject"]
    is_beside_the_point = not structure or off_subject >= _BESIDE_THE_POINT
    # A question with words that the text lacks is about one detail, which the conditions may not touch.
    is_on_a_detail = len(asked - subject_stems(text)) > 1
    if structure and is_on_a_detail:
        is_beside_the_point |= structure.doubts["off_subject"] > _OFF_SUBJECT if is_yes else agreement < _UNMOVED
    if abs(whole) >= _VERY_SURE and is_beside_the_point:
        return Outright(logic, (0, len(text)), _DETAIL_TRUST * abs(whole))

    def stands_alone(span: Span) -> bool:
        is_inside = [span[0] <= topic.span[0] < span[1] for topic in conditions]
        is_of_a_group = structure and structure.doubts["implied"] and any(is_inside)
        return not is_of_a_group and (all(is_inside) or off_subject >= _OFF_SUBJECT)

    spans = sorted(
        filter(stands_alone, _plain_sentences(text)), key=lambda s: -len(asked & subject_stems(text[slice(*s)]))
    )
    spans = spans[:_MOST_SENTENCES]
    for span, own in zip(spans, reading.answers([text[slice(*span)] for span in spans], question), strict=True):
        if own * whole > 0 and abs(own) >= _SURE:
            return Outright(logic, span, _TRUST * min(abs(own), abs(whole)))
    return None


def _plain_sentences(text: str) -> list[Span]:
    spans = [(part.body, part.end) for part in sentences(text) if part.kind == "clause"]
    return [span for span in spans if not _SETS_CONDITION.search(text, *span) or NOT_ENOUGH.search(text, *span)]


def _is_not_enough(sentence: str, question: str) -> bool:
    """As "You do not automatically get a permit if you move" is of "Will I get a permit?", with no way to get one."""
    denial = NOT_ENOUGH.search(sentence)
    return bool(denial and subject_stems(question) & subject_stems(sentence[denial.end() :])) and not is_negative(
        question
    )


def _is_stated(quote: str, question: str) -> bool:
    stems = subject_stems(quote)
    return bool(stems) and stems <= subject_stems(question) and not (is_negative(quote) or is_negative(question))
