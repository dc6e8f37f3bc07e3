"""What a reader may see of an utterance: checked against the limits, and with its replies read."""

from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError, shorten
from clausewise.limits import QUESTION_CHARACTERS, RULE_TEXT_CHARACTERS, SCENARIO_CHARACTERS, TURNS, check_limit
from labeling.evidence.finding import Finding
from labeling.evidence.reader import EvidenceReader, SaidTurn
from labeling.records import FOR_THE_MODEL, Reading, Reply, Turn, Utterance, history_of
from model.answers import UnreadReply


class ReadTurn(NamedTuple):
    """A turn of a history, and whether its `reply` says Yes."""

    number: int
    """Its place in the history, from 1."""
    question: str
    reply: Finding

    @property
    def words(self) -> str:
        """The question and the reply, as a reason quotes them."""
        return f"{self.question} {self.reply.words}"


class Dialogue(NamedTuple):
    """An `utterance` whose history has only the turns that say yes or no, and all its `turns`."""

    utterance: Utterance
    turns: Sequence[ReadTurn]

    @property
    def unread(self) -> tuple[UnreadReply, ...]:
        """The replies that say neither yes nor no."""
        unread = (turn for turn in self.turns if turn.reply.holds is None)
        return tuple(UnreadReply(number, asked, reply.words, str(reply.reading)) for number, asked, reply in unread)


def _checked(utterance: Utterance, needs_rule_text: bool, wants_value: Callable[[str], bool]) -> Utterance:
    """Return the rule text, question, scenario and history alone. The id stays only so that a refusal can name it."""
    rule_text = utterance.rule_text or ""
    if (needs_rule_text and not rule_text.strip()) or not utterance.question.strip():
        raise ClausewiseError("A reader needs a rule text and a question, and one of them is empty.")
    if not isinstance(utterance.scenario or "", str):
        raise ClausewiseError(f"A scenario is text, not {shorten(utterance.scenario)}.")
    for turn in utterance.history:
        if not (isinstance(turn, tuple | list) and len(turn) == 2 and isinstance(turn[0], str)):
            raise ClausewiseError(f"A history is a list of (question, reply), and has {shorten(turn)}.")
    history = [Turn(*turn) for turn in utterance.history]
    for question, answer in history:
        is_value = isinstance(answer, Real | Decimal | date) and wants_value(question)
        if not (is_value or isinstance(answer, str | None)) and answer not in (True, False):
            raise ClausewiseError(
                f"The answer to {shorten(question)} should be True, False or text, not {shorten(answer)}."
            )
    scenario = utterance.scenario or ""
    owner = f" of utterance {shorten(utterance.utterance_id)}" if utterance.utterance_id else ""
    check_limit(len(rule_text), RULE_TEXT_CHARACTERS, f"The rule text{owner}", "characters")
    check_limit(len(scenario), SCENARIO_CHARACTERS, f"The scenario{owner}", "characters")
    check_limit(len(history), TURNS, f"The history{owner}", "turns")
    for question in (utterance.question, *(turn.question for turn in history)):
        check_limit(len(question), QUESTION_CHARACTERS, f"The question {shorten(question, 40)}{owner}", "characters")
    return Utterance(rule_text, utterance.question, scenario, history, utterance_id=utterance.utterance_id)


def read_dialogues(
    utterances: Sequence[Utterance],
    evidence: EvidenceReader,
    needs_rule_text: bool = True,
    wants_value: Callable[[str], bool] = lambda question: False,
) -> list[Dialogue]:
    """Return each utterance's inputs, checked and with their replies read. Every kind of reader begins here.

    The reply to a question that `wants_value`, such as an age, is left unread, with its words.
    """
    stored = [u.replies if u.replies and history_of(u.replies) == tuple(u.history) else () for u in utterances]
    histories: list[Any] = [[_said(reply, evidence, wants_value) for reply in replies] for replies in stored]
    inputs = [
        _checked(utterance._replace(history=history or utterance.history), needs_rule_text, wants_value)
        for utterance, history in zip(utterances, histories, strict=True)
    ]
    yes_or_no = [[(asked, None if wants_value(asked) else said) for asked, said in u.history] for u in inputs]
    dialogues = []
    for utterance, replies, found in zip(inputs, stored, evidence.histories(yes_or_no), strict=True):
        for index, (question, said) in enumerate(utterance.history):
            if wants_value(question):
                found[index] = _unread_value(question, said)
            elif replies and not _is_for_the_model(replies[index], evidence):
                found[index] = Finding.of(replies[index])
        turns = [ReadTurn(i + 1, turn.question, found[i]) for i, turn in enumerate(utterance.history)]
        history = [Turn(turn.question, turn.reply.holds) for turn in turns if turn.reply.holds is not None]
        dialogues.append(Dialogue(utterance._replace(history=history), turns))
    return dialogues


def _unread_value(question: str, said: object) -> Finding:
    """A number that a program gave is marked, since it is in the unit that was asked for."""
    if said is None:
        return Finding(reading=Reading.UNSURE)
    check_limit(len(str(said)), SCENARIO_CHARACTERS, f"The reply to {shorten(question)}", "characters")
    words = ("No", "Yes")[said] if isinstance(said, bool) else str(said)
    return Finding(words=words, reading=Reading.NOT_UNDERSTOOD if isinstance(said, str) else Reading.NUMBERS)


def _is_for_the_model(reply: Reply, evidence: EvidenceReader) -> bool:
    """Other stored readings stand, since they may come from the whole chat or a person. A model's lacks its odds."""
    return evidence.has_models and reply.reading in FOR_THE_MODEL | {Reading.ENTAILMENT}


def _said(reply: Reply, evidence: EvidenceReader, wants_value: Callable[[str], bool]) -> SaidTurn:
    is_read_again = wants_value(reply.question) or _is_for_the_model(reply, evidence)
    return reply.question, reply.text if is_read_again else reply.answer
