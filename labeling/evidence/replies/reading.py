"""`read_reply`, and the same for many replies at once."""

import functools
import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from clausewise.errors import ClausewiseError, shorten
from clausewise.limits import SCENARIO_CHARACTERS, check_limit
from labeling.evidence.replies.model_choice import DEFAULT_MODEL, why_unavailable
from labeling.evidence.replies.numbers import compare_numbers
from labeling.evidence.replies.plain_words import asks_back, is_hedged, stated_answers
from labeling.evidence.replies.question import Question
from labeling.records import Reading, Reply, Turn, Utterance

_BARE = {"yes": True, "no": False}


def read_reply(question: str, reply: str, *, model: str | None = DEFAULT_MODEL) -> bool | None:
    """Return True if `reply` says yes to `question`, False if it says no, and None if that is in doubt.

    Plain words ("afraid not") and numbers ("it's £850") need no model. Any other reply goes to the entailment `model`,
    a hub name or a folder, which is downloaded on first use. With None, or with a warning if the model cannot be had,
    such a reply gives None.
    """
    if not isinstance(question, str) or not isinstance(reply, str):
        raise ClausewiseError("read_reply takes a question and a reply, both as text.")
    return ReplyReader(model).read([(question, reply)])[question, reply].answer


@dataclass(frozen=True)
class ReplyReader:
    """Reads many replies at once, with the entailment `model`, if there is one, on the torch `device`."""

    model: str | None = DEFAULT_MODEL
    device: str = "auto"

    def read(self, pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Reply]:
        """Return the `Reply` for each distinct (question, reply). Those that need the model are read in batches."""
        replies = {pair: read_without_model(*pair) for pair in pairs}
        unread = [pair for pair, reply in replies.items() if reply.reading == Reading.NOT_UNDERSTOOD]
        if not unread or not self.model:
            return replies
        if cause := why_unavailable(self.model):
            warnings.warn(f"Replies are read by their plain words and numbers alone. {cause}", stacklevel=3)
            return replies
        from labeling.evidence.replies.meaning import entailed_answers  # Here, since it loads NumPy.

        for pair, answer in zip(unread, entailed_answers(unread, self.model, self.device), strict=True):
            if answer is not None:
                replies[pair] = Reply(*pair, answer, Reading.ENTAILMENT)
        return replies

    def settle(self, replies: Iterable[Reply]) -> dict[Reply, Reply]:
        """Return each distinct reply with what it becomes once the model has read those that were not understood."""
        settled = {reply: reply for reply in replies}
        unread = [reply for reply in settled if reply.reading == Reading.NOT_UNDERSTOOD]
        by_model = self.read((reply.question, reply.text) for reply in unread)
        return settled | {reply: by_model[reply.question, reply.text] for reply in unread}

    def with_plain_answers(self, utterances: Sequence[Utterance]) -> list[Utterance]:
        """Return the utterances with True or False for each answer that is text. An unread one raises an error."""
        histories: list[list[Any]] = [[Turn(*turn) for turn in utterance.history] for utterance in utterances]
        worded = [(turn.question, turn.answer) for turns in histories for turn in turns if isinstance(turn.answer, str)]
        for question, text in worded:
            check_limit(len(text), SCENARIO_CHARACTERS, f"The reply to {shorten(question)}", "characters")
        # As in a log, a bare Yes or No is about the question as it is written.
        answers: dict[object, bool] = {pair: _BARE[word] for pair in worded if (word := pair[1].lower()) in _BARE}
        for pair, reply in self.read(pair for pair in worded if pair not in answers).items():
            if reply.answer is None:
                raise ClausewiseError(
                    f"The reply {shorten(reply.text)} to {shorten(reply.question)} cannot be read as yes or no "
                    f"({reply.reading}). Ask again, pass True or False, or leave the turn out."
                )
            answers[pair] = reply.answer
        return [
            utterance._replace(
                history=[Turn(t.question, answers[t]) if isinstance(t.answer, str) else t for t in turns]
            )
            for utterance, turns in zip(utterances, histories, strict=True)
        ]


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
