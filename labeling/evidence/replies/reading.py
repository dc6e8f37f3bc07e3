"""Reads a reply with no model: by its plain words and its numbers together."""

import functools
import re

from labeling.evidence.arithmetic.calculation import calculate
from labeling.evidence.numbers import by_numbers
from labeling.evidence.replies.plain_words import asks_back, is_hedged, stated_answers
from labeling.evidence.replies.question import Question
from labeling.records import Reading, Reply


@functools.lru_cache(maxsize=50_000)
def read_without_model(question: str, reply: str) -> Reply:
    """Return a reply as its plain words and numbers read. Only a reading in `FOR_THE_MODEL` is worth a model's time."""
    return Reply(question, reply, *_answer_and_reading(question, reply))


def asserted_part(reply: str) -> str:
    """Return a reply without its questions. "Yes?" doubts its own yes, while "Yes. Does that matter?" does not."""
    return re.sub(r"(?:^|(?<=[.!,;?\n]))[^.!,;?\n]*\?+", " ", reply).strip()


def _answer_and_reading(asked: str, reply: str) -> tuple[bool | None, Reading]:
    question = Question.parse(asked)
    if question.is_open:
        return None, Reading.OPEN_QUESTION
    if is_hedged(reply):
        return None, Reading.UNSURE
    calculations = calculate(asked, asserted_part(reply), is_reply=True)
    answers, is_whole = stated_answers(question, asserted_part(reply), has_values=bool(calculations))
    if not answers and asks_back(reply):
        return None, Reading.ASKS_BACK
    if None in answers:
        return None, Reading.NEGATIVE_QUESTION
    numbers = by_numbers(calculations, {})
    if len(answers | {numbers.holds} - {None}) > 1:
        return None, Reading.SAYS_BOTH
    if answers:
        return answers.pop(), Reading.WORDS if is_whole or numbers.holds is not None else Reading.WORDS_IN_PART
    return numbers.holds, numbers.reading if re.search(r"\w", reply) else Reading.NO_WORDS
