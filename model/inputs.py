"""What a reader may see of an utterance, checked against the limits."""

from clausewise.errors import ClausewiseError, shorten
from clausewise.limits import QUESTION_CHARACTERS, RULE_TEXT_CHARACTERS, SCENARIO_CHARACTERS, TURNS, check_limit
from labeling.records import Turn, Utterance


def checked_inputs(utterance: Utterance, takes_words: bool = False) -> Utterance:
    """Return the rule text, question, scenario and history alone. The id stays only so that a refusal can name it.

    With `takes_words`, a turn's answer may also be text, or None for "I don't know".
    """
    if not utterance.rule_text.strip() or not utterance.question.strip():
        raise ClausewiseError("A reader needs a rule text and a question, and one of them is empty.")
    history = [Turn(*turn) for turn in utterance.history]
    for question, answer in history:
        if takes_words and isinstance(answer, str | None):
            check_limit(len(answer or ""), SCENARIO_CHARACTERS, f"The reply to {shorten(question)}", "characters")
        elif answer not in (True, False):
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
