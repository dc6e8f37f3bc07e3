"""Reads a reply with no model: by its plain words and its numbers together."""

import functools
import re

from labeling.evidence.replies.numbers import compare_numbers
from labeling.evidence.replies.plain_words import asks_back, is_hedged, stated_answers
from labeling.evidence.replies.question import Question
from labeling.records import Reading, Reply


@functools.lru_cache(maxsize=50_000)
def read_without_model(question: str, reply: str) -> Reply:
    """Return a reply as its plain words and numbers read. Only one that is `NOT_UNDERSTOOD` is worth a model's time."""
    return Reply(question, reply, *_answer_and_reading(question, reply))


def _answer_and_reading(asked: str, reply: str) -> tuple[bool | None, Reading]:
    question = Question.parse(asked)
    if question.is_open:
        return None, Reading.OPEN_QUESTION
    if is_hedged(reply):
        return None, Reading.UNSURE
    # "Yes?" doubts its own yes, while "Yes. Does that matter?" does not.
    statements = re.sub(r"(?:^|(?<=[.!,;?\n]))[^.!,;?\n]*\?+", " ", reply)
    answers = stated_answers(question, statements)
    if not answers and asks_back(reply):
        return None, Reading.ASKS_BACK
    if None in answers:
        return None, Reading.NEGATIVE_QUESTION
    by_numbers = compare_numbers(question, asked, statements)
    if len(answers | {by_numbers} - {None}) > 1:
        return None, Reading.SAYS_BOTH
    if answers:
        return answers.pop(), Reading.WORDS
    if by_numbers is not None:
        return by_numbers, Reading.NUMBERS
    return None, Reading.NOT_UNDERSTOOD if re.search(r"\w", reply) else Reading.NO_WORDS
