"""What a reader may see of an utterance: checked against the limits, and with its replies read."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError, shorten
from clausewise.limits import QUESTION_CHARACTERS, RULE_TEXT_CHARACTERS, SCENARIO_CHARACTERS, TURNS, check_limit
from labeling.evidence.finding import Finding
from labeling.evidence.reader import EvidenceReader, SaidTurn
from labeling.records import FOR_THE_MODEL, Reading, Reply, Turn, Utterance, history_of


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


def _checked(utterance: Utterance, needs_rule_text: bool) -> Utterance:
    """Return the rule text, question, scenario and history alone. The id stays only so that a refusal can name it."""
    rule_text = utterance.rule_text or ""
    if (needs_rule_text and not rule_text.strip()) or not utterance.question.strip():
        raise ClausewiseError("A reader needs a rule text and a question, and one of them is empty.")
    history = [Turn(*turn) for turn in utterance.history]
    for question, answer in history:
        if not isinstance(answer, str | None) and answer not in (True, False):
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
    utterances: Sequence[Utterance], evidence: EvidenceReader, needs_rule_text: bool = True
) -> list[Dialogue]:
    """Return each utterance's inputs, checked and with their replies read. Every kind of reader begins here."""
    stored = [u.replies if u.replies and history_of(u.replies) == tuple(u.history) else () for u in utterances]
    histories: list[Any] = [[_said(reply, evidence) for reply in replies] for replies in stored]
    inputs = [
        _checked(utterance._replace(history=history or utterance.history), needs_rule_text)
        for utterance, history in zip(utterances, histories, strict=True)
    ]
    dialogues = []
    for utterance, replies, found in zip(inputs, stored, evidence.histories([u.history for u in inputs]), strict=True):
        for index, reply in enumerate(replies):
            if not _is_for_the_model(reply, evidence):
                found[index] = Finding.of(reply)
        turns = [ReadTurn(i + 1, turn.question, found[i]) for i, turn in enumerate(utterance.history)]
        history = [Turn(turn.question, turn.reply.holds) for turn in turns if turn.reply.holds is not None]
        dialogues.append(Dialogue(utterance._replace(history=history), turns))
    return dialogues


def _is_for_the_model(reply: Reply, evidence: EvidenceReader) -> bool:
    """Other stored readings stand, since they may come from the whole chat or a person. A model's lacks its odds."""
    return evidence.has_models and reply.reading in FOR_THE_MODEL | {Reading.ENTAILMENT}


def _said(reply: Reply, evidence: EvidenceReader) -> SaidTurn:
    return reply.question, reply.text if _is_for_the_model(reply, evidence) else reply.answer
