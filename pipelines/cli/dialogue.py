"""The dialogues of `clausewise ask`: about one rule, or through all of a rulebook's."""

import contextlib
import dataclasses
from typing import Any

from rich.text import Text

from clausewise.errors import ClausewiseError
from labeling.quantities import find_quantities
from labeling.records import Reading
from model.answers import Answer
from model.bundle import ChatReader, Reader, RulebookReader
from model.certainty import rounded
from model.readers.rulebook.reader import Facts
from pipelines.cli.terminal import STATE_STYLES, plain, show
from pipelines.formats.rows import truth_of

NO_QUESTIONS = "This bundle was made with --ask-about nothing, so it cannot hold a dialogue."
_TRIES = 3
_ORDER = ("yes", "inquire", "no")
_COMBINATIONS = {
    "single": "its condition",
    "all": "all its conditions",
    "any": "any of its conditions",
    "mixed": "a mix of its conditions",
}


def hold_dialogue(reader: Reader, text: str, question: str, scenario: str, facts: Facts) -> None:
    """Ask until the reader has an answer, and show it."""
    history: list[tuple[str, Any]] = []
    while True:
        answer = reader.answer(text, question, scenario, history, facts)
        if not isinstance(reader, RulebookReader):
            _explain(text, answer)
        elif answer.rule and not history:
            show("Rule: ", plain(answer.rule.question, "bold"), " ", plain(str(answer.rule.extras.get("source", ""))))
        if answer.decision == "inquire" and answer.follow_up:
            history.append((answer.follow_up, _reply(reader, answer.follow_up)))
            continue
        if answer.text == "Inquire" and isinstance(reader, ChatReader):
            raise ClausewiseError(
                f"The chat model's reply cannot be read: {', '.join(reader.chat.figures()['causes'])}."
            )
        if answer.text == "Inquire":
            raise ClausewiseError(f"{NO_QUESTIONS} Its reader wrote no follow-up question.")
        show("Answer: ", plain(answer.text, "bold"))
        show_reasons(answer)
        if answer.decision == "irrelevant" and isinstance(reader, RulebookReader):
            show("No rule has that question. To go through them all, pass --screen.")
        return


def hold_screening(reader: Reader, scenario: str, facts: Facts) -> None:
    """Ask until no rule has a question left, or the input ends, and show each rule's answer."""
    history: list[tuple[str, Any]] = []
    with contextlib.suppress(EOFError):
        while question := (screening := reader.screen(scenario, history, facts)).follow_up:
            history.append((question, _reply(reader, question)))
    show()
    for name, answer in sorted(screening.answers.items(), key=lambda item: _ORDER.index(item[1].decision)):
        assert answer.rule
        title = answer.rule.question if name == answer.rule.question else f"{name}: {answer.rule.question}"
        show(plain(title), " ", plain(dataclasses.replace(answer, follow_up=None).text, "bold"))
        show_reasons(answer)


def show_reasons(answer: Answer) -> None:
    """Print each settled condition, with the words that settled it, and the answer's notice."""
    for reason in answer.reasons:
        show(plain(f"- “{reason.quote}” is {str(reason.holds).lower()} ({reason.settled_by}: {reason.words})"))
    if answer.notice:
        show(plain(answer.notice, "italic"))


def _explain(text: str, answer: Answer) -> None:
    show()
    for index, unit in enumerate(answer.units):
        source = f"  ({unit.settled_by})" if unit.settled_by else ""
        state = Text(f"{unit.state:<13} {rounded(unit.probability, 2):4.0%}", STATE_STYLES[unit.state])
        show(f"{index:>3}  ", state, "  ", plain(unit.text), source)
    if (logic := answer.logic) and logic.outcome and logic.combination:
        units = ", ".join(map(str, logic.conditions))
        show(f"Logic: the rule says {logic.outcome.title()} on {_COMBINATIONS[logic.combination]} (units {units}).")
    if answer.span:
        show("Asking about: ", plain(text[slice(*answer.span)], "underline"))


def _reply(reader: Reader, question: str) -> bool | str:
    """Return what the person types. They may try again after a reply that is not understood, but not for ever."""
    show(plain(question, "bold"))
    if isinstance(reader, RulebookReader) and reader.answerer.gatherer.wants_value(question):
        return input("Your reply: ")  # The reader itself asks again if it must.
    for tries_left in reversed(range(_TRIES)):
        typed = input("Your reply: ")
        # "1" may be how many children the person has.
        if (truth := truth_of(typed)) is not None and not (typed.strip()[0].isdigit() and find_quantities(question)):
            return truth
        ((reply,),) = reader.evidence.histories([[(question, typed)]])
        if reply.holds is not None:
            show(f"Taken as {'yes' if reply.holds else 'no'}.")
            break
        if reply.reading == Reading.UNSURE or not tries_left:
            show(f"That is left open ({reply.reading}).")
            break
        show(f"That cannot be read as yes or no ({reply.reading}). Put it another way, or type yes or no.")
    return typed
