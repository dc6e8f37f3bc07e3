"""From a reader's verdict to its answer: a dialogue must end, and must not end on a question that went unanswered."""

import dataclasses

from clausewise.limits import TURNS
from labeling.rulebook.logic import still_open
from labeling.rulebook.unit_tree import UnitTree
from model.answers import Answer, Reason, UnitState, Verdict
from model.history import HistoryAligner
from model.protocol import Case

_LEAST_TURNS_ALLOWED = 6


def unless_unanswered(verdict: Verdict, case: Case, aligner: HistoryAligner) -> Verdict:
    """Return an inquiry in place of a Yes or No that, by the rule's wording, depends on an unread reply."""
    if verdict.decision not in ("yes", "no") or not case.unread_questions:
        return verdict
    units = [unit for unit in verdict.units if isinstance(unit, UnitState)]
    known = {str(i): unit.state == "entailment" for i, unit in enumerate(units) if unit.settled_by == "scenario"}
    for turn in aligner.settling(case.rule, case.utterance):
        known |= dict.fromkeys(map(str, turn.alignment.unit_indices), bool(turn.truth))
    asked = {str(i) for question in case.unread_questions for i in aligner.align(case.rule, question).unit_indices}
    logic = UnitTree.read(case.rule, case.question).logic
    if known and (logic is None or asked.isdisjoint(still_open(logic, known))):
        return verdict
    return verdict._replace(decision="inquire", probability=min(0.5, verdict.probability))


def as_answer(verdict: Verdict, with_question: bool) -> Answer:
    """Return the verdict with its reasons, and with what an inquiry depends on."""
    units = [unit for unit in verdict.units if isinstance(unit, UnitState)]
    conditions = [(i, units[i]) for i in verdict.logic.conditions] if verdict.logic and units else []
    reasons = [
        Reason(str(index), unit.text, unit.state == "entailment", unit.settled_by, unit.words or "", unit.probability)
        for index, unit in conditions
        if unit.state != "neutral" and unit.settled_by and verdict.decision != "irrelevant"
    ]
    follow_up, span = (verdict.follow_up, verdict.span) if with_question else (None, None)
    asks = verdict.decision == "inquire" and follow_up
    open_quotes = [unit.text for _, unit in conditions if unit.state == "neutral"] if asks else []
    return Answer(verdict.decision, verdict.probability, units, verdict.logic, follow_up, span, reasons, open_quotes)


def unless_spent(answer: Answer, case: Case) -> Answer:
    """Where a reader would ask again, or go on and on, return an answer that says what it depends on."""
    is_too_long = len(case.turns) >= min(TURNS, max(_LEAST_TURNS_ALLOWED, 2 * len(case.units)))
    if not answer.follow_up or not (is_too_long or case.has_asked(answer.follow_up) or _strays(answer, case)):
        return answer
    asked_about = case.rule_text[slice(*answer.span)] if answer.span else answer.follow_up
    return dataclasses.replace(answer, follow_up=None, depends_on=answer.depends_on or [asked_about])


def _strays(answer: Answer, case: Case) -> bool:
    """With every open condition asked in vain, the next best words to ask about are no condition at all."""
    if not (case.unread_questions and answer.depends_on and answer.span):
        return False
    return all(answer.units[index].text not in answer.depends_on for index in case.rule.units_in(answer.span))
