"""`clausewise predict` and `clausewise ask`."""

from pathlib import Path
from typing import Any

from rich.text import Text

from clausewise.errors import ClausewiseError
from clausewise.plugins import Plugin
from labeling.quantities import find_quantities
from labeling.registry import LABELERS
from model.answers import Answer
from model.bundle import Reader
from model.registry import READERS
from pipelines.cli.choosing import choose_rule, open_rules
from pipelines.cli.predictions import write_predictions
from pipelines.cli.terminal import STATE_STYLES, plain, show
from pipelines.engine.segmenter_choice import segmenter_choice
from pipelines.formats.documents.rule_file import read_named_rule
from pipelines.formats.rows import truth_of
from pipelines.steps.evaluate.readers import load_reader

_NO_QUESTIONS = "This bundle was made with --ask-about nothing, so it cannot hold a dialogue."
_COMBINATIONS = {
    "single": "its condition",
    "all": "all its conditions",
    "any": "any of its conditions",
    "mixed": "a mix of its conditions",
}


def _reader(
    bundle: Path, device: str, segmenter: str | None, functions: str | None, reader: str | None, labeler: str | None
) -> Reader:
    user_segmenter = segmenter_choice(segmenter).user_part if segmenter else None
    if segmenter and user_segmenter is None:
        raise ClausewiseError("A bundle brings its segmenter. --segmenter is only for your own function or units file.")
    user_functions = Plugin.find(functions) if functions else None
    reader_plugin = READERS.find(reader) if reader else None
    labeler_plugin = LABELERS.find(labeler) if labeler else None
    return load_reader(bundle, device, user_segmenter, user_functions, reader_plugin, labeler_plugin)


def predict(
    data: Path, output: Path, columns: str, input_format: str | None, skip_invalid: bool, **bundle: Any
) -> None:
    """Write the bundle's answer to each utterance in `data` to `output`, in ShARC's official form."""
    write_predictions(data, output, columns, input_format, skip_invalid, lambda: _reader(**bundle))


def ask(
    rule: Path | None,
    rules: Path | None,
    retrieval_model: str | None,
    min_match: float | None,
    question: str | None,
    scenario: str | None,
    **bundle: Any,
) -> None:
    """Hold a dialogue in the terminal until the reader decides.

    It is about the rule text in the file `rule`, or the one among the documents at `rules` that suits the question.
    """
    text, reader = read_named_rule(rule).rule_text if rule else None, _reader(**bundle)
    finder = open_rules(rules, retrieval_model, min_match, reader, bundle["device"]) if rules else None
    if not reader.may_ask:
        raise ClausewiseError(_NO_QUESTIONS)
    history: list[tuple[str, bool]] = []
    try:
        asks_scenario = question is None and scenario is None
        while not (question and question.strip()):
            question = input("Your question: ")
        scenario = input("Your situation (optional): ") if asks_scenario else scenario
        text = choose_rule(finder, question, scenario or "") if finder else text
        while text:
            answer = reader.answer(text, question, scenario or "", history)
            _explain(text, answer)
            if answer.decision != "inquire":
                show("Answer: ", plain(answer.text, "bold"))
                return
            if not answer.follow_up:
                raise ClausewiseError(f"{_NO_QUESTIONS} Its reader wrote no follow-up question.")
            if answer.text in dict(history) or len(history) >= 2 * len(reader.units(text)):
                show("Answer: undecided. The reader has nothing new to ask.")
                return
            history.append((answer.text, _yes_or_no(reader, answer.text)))
    except EOFError:
        show("\nThe input ended before an answer.")


def _explain(text: str, answer: Answer) -> None:
    show()
    for index, unit in enumerate(answer.units):
        source = f"  ({unit.settled_by})" if unit.settled_by else ""
        state = Text(f"{unit.state:<13} {unit.probability:4.0%}", STATE_STYLES[unit.state])
        show(f"{index:>3}  ", state, "  ", plain(unit.text), source)
    if logic := answer.logic:
        units = ", ".join(map(str, logic.conditions))
        show(f"Logic: the rule says {logic.outcome.title()} on {_COMBINATIONS[logic.combination]} (units {units}).")
    if answer.span:
        show("Asking about: ", plain(text[slice(*answer.span)], "underline"))


def _yes_or_no(reader: Reader, question: str) -> bool:
    """Ask until a reply can be read. One in the person's own words is shown as it was taken."""
    show(plain(question, "bold"))
    while True:
        typed = input("Your reply: ")
        # "1" may be how many children the person has.
        if (truth := truth_of(typed)) is not None and not (typed.strip()[0].isdigit() and find_quantities(question)):
            return truth
        (reply,) = reader.replies.read([(question, typed)]).values()
        if reply.answer is not None:
            show(f"Taken as {'yes' if reply.answer else 'no'}.")
            return reply.answer
        show(f"That cannot be read as yes or no ({reply.reading}). Put it another way, or type yes or no.")
