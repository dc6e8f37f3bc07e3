"""What a reader may see of an utterance, checked against the limits."""

from collections.abc import Sequence

from clausewise.errors import ClausewiseError, shorten
from clausewise.limits import QUESTION_CHARACTERS, RULE_TEXT_CHARACTERS, SCENARIO_CHARACTERS, TURNS, check_limit
from labeling.evidence.finding import Finding
from labeling.evidence.reader import EvidenceReader
from labeling.records import Turn, Utterance


def checked_inputs(utterance: Utterance) -> Utterance:
    """Return the rule text, question, scenario and history alone. The id stays only so that a refusal can name it."""
    if not utterance.rule_text.strip() or not utterance.question.strip():
        raise ClausewiseError("A reader needs a rule text and a question, and one of them is empty.")
    history = [Turn(*turn) for turn in utterance.history]
    for question, answer in history:
        if not isinstance(answer, str | None) and answer not in (True, False):
            raise ClausewiseError(
                f"The answer to {shorten(question)} should be True, False or text, not {shorten(answer)}."
            )
    scenario = utterance.scenario or ""
    owner = f" of utterance {shorten(utterance.utterance_id)}" if utterance.utterance_id else ""
    check_limit(len(utterance.rule_text), RULE_TEXT_CHARACTERS, f"The rule text{owner}", "characters")
    check_limit(len(scenario), SCENARIO_CHARACTERS, f"The scenario{owner}", "characters")
    check_limit(len(history), TURNS, f"The history{owner}", "turns")
    for question in (utterance.question, *(turn.question for turn in history)):
        check_limit(len(question), QUESTION_CHARACTERS, f"The question {shorten(question, 40)}{owner}", "characters")
    return Utterance(utterance.rule_text, utterance.question, scenario, history, utterance_id=utterance.utterance_id)


def with_plain_answers(utterances: Sequence[Utterance], evidence: EvidenceReader) -> list[Utterance]:
    """Return the `checked_inputs`, with True or False for each answer. One that is unread raises `ClausewiseError`."""

    def turn(question: str, finding: Finding) -> Turn:
        if finding.holds is None:
            raise ClausewiseError(
                f"The reply {shorten(finding.words or None)} to {shorten(question)} cannot be read as yes or no "
                f"({finding.reading}). Ask again, pass True or False, or leave the turn out."
            )
        return Turn(question, finding.holds)

    inputs = list(map(checked_inputs, utterances))
    return [
        utterance._replace(history=list(map(turn, (question for question, _ in utterance.history), findings)))
        for utterance, findings in zip(inputs, evidence.histories([u.history for u in inputs]), strict=True)
    ]
