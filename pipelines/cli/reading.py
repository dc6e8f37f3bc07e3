"""`clausewise predict` and `clausewise ask`."""

import functools
from pathlib import Path
from typing import Any

from rich.text import Text

from clausewise.errors import ClausewiseError
from clausewise.plugins import Plugin
from clausewise.user_cache import user_cache
from labeling.quantities import find_quantities
from labeling.records import Reading
from labeling.registry import LABELERS
from labeling.semantic_models import EVIDENCE_MODEL
from model.answers import Answer
from model.bundle import ChatReader, Reader, read_bundle_description
from model.certainty import rounded
from model.readers.chat.asking import ChatModel
from model.readers.chat.settings import CHAT
from model.registry import READERS
from model.retrieval.settings import DEFAULT_MODEL
from pipelines.cli.choosing import choose_rule, open_rules
from pipelines.cli.predictions import write_predictions
from pipelines.cli.terminal import STATE_STYLES, plain, show
from pipelines.engine.chat_choice import chat_settings
from pipelines.engine.segmenter_choice import segmenter_choice
from pipelines.formats.documents.rule_file import read_named_rule
from pipelines.formats.rows import truth_of
from pipelines.steps.evaluate.readers import load_reader
from pipelines.steps.retrieve.finder import RuleFinder

_NO_QUESTIONS = "This bundle was made with --ask-about nothing, so it cannot hold a dialogue."
_TRIES = 3
_COMBINATIONS = {
    "single": "its condition",
    "all": "all its conditions",
    "any": "any of its conditions",
    "mixed": "a mix of its conditions",
}


def _reader(
    bundle: Path,
    device: str,
    segmenter: str | None,
    functions: str | None,
    reader: str | None,
    labeler: str | None,
    rulebook: Path | None = None,
    retrieval_model: str | None = None,
    entailment_model: str | None = None,
    **chat: Any,
) -> Reader:
    if chat.get("chat_url"):
        if segmenter or functions or labeler or reader not in (None, CHAT):
            raise ClausewiseError(
                "--segmenter, --functions, --reader and --labeler are for a bundle, not a chat model."
            )
        return ChatReader(ChatModel(chat_settings(chat), user_cache() / "chat"), entailment_model or EVIDENCE_MODEL)
    if rulebook:
        if segmenter or functions or reader or labeler:
            raise ClausewiseError("--segmenter, --functions, --reader and --labeler are for a bundle, not a rulebook.")
        return Reader.from_rulebook(
            rulebook,
            device=device,
            entailment_model=entailment_model or EVIDENCE_MODEL,
            retrieval_model=retrieval_model or DEFAULT_MODEL,
        )
    user_segmenter = segmenter_choice(segmenter).user_part if segmenter else None
    if segmenter and user_segmenter is None:
        raise ClausewiseError("A bundle brings its segmenter. --segmenter is only for your own function or units file.")
    user_functions = Plugin.find(functions) if functions else None
    reader_plugin = READERS.find(reader) if reader else None
    labeler_plugin = LABELERS.find(labeler) if labeler else None
    return load_reader(bundle, device, user_segmenter, user_functions, reader_plugin, labeler_plugin, entailment_model)


def predict(
    data: Path,
    output: Path,
    columns: str,
    input_format: str | None,
    skip_invalid: bool,
    rules: Path | None,
    retrieval_model: str | None,
    min_match: float | None,
    **bundle: Any,
) -> None:
    """Write the reader's answer to each utterance in `data` to `output`, in ShARC's official form."""
    if (rulebook := bundle.get("rulebook")) and output.resolve() == rulebook.resolve():
        raise ClausewiseError(f"--output {output} is the rulebook. Name a new file.")
    find_rule = _finder(rules, retrieval_model, min_match, bundle).rule_text_for if rules else None
    load = functools.partial(_reader, **bundle, retrieval_model=retrieval_model)
    write_predictions(data, output, columns, input_format, skip_invalid, load, find_rule)


def _finder(rules: Path, model: str | None, min_match: float | None, options: dict[str, Any]) -> RuleFinder:
    """Unless a `model` is named, a bundle's search uses the one that it was trained with."""
    if not model and options["bundle"]:
        model = str(read_bundle_description(options["bundle"]).get("retrieval_model", DEFAULT_MODEL))
    return open_rules(rules, model, min_match, options["device"])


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

    It is about the rule text in the file `rule`, or the one that suits the question: among the documents at `rules`,
    or else in the rulebook.
    """
    is_rulebook = bool(bundle.get("rulebook"))
    if not (rule or rules or is_rulebook):
        raise ClausewiseError("The reader needs a rule text. Pass --rule FILE, or --rules PATH to search documents.")
    text = read_named_rule(rule).rule_text if rule else ""
    reader = _reader(**bundle, retrieval_model=retrieval_model)
    finder = _finder(rules, retrieval_model, min_match, bundle) if rules else None
    if not reader.may_ask:
        raise ClausewiseError(_NO_QUESTIONS)
    try:
        asks_scenario = question is None and scenario is None
        while not (question and question.strip()):
            question = input("Your question: ")
        scenario = (input("Your situation (optional): ") if asks_scenario else scenario) or ""
        if not finder or (text := choose_rule(finder, question, scenario) or ""):
            _hold_dialogue(reader, text, question, scenario, is_rulebook)
    except EOFError:
        show("\nThe input ended before an answer.")


def _hold_dialogue(reader: Reader, text: str, question: str, scenario: str, is_rulebook: bool) -> None:
    history: list[tuple[str, Any]] = []
    while True:
        answer = reader.answer(text, question, scenario, history)
        if not is_rulebook:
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
            raise ClausewiseError(f"{_NO_QUESTIONS} Its reader wrote no follow-up question.")
        show("Answer: ", plain(answer.text, "bold"))
        for reason in answer.reasons:
            show(plain(f"- “{reason.quote}” is {str(reason.holds).lower()} ({reason.settled_by}: {reason.words})"))
        return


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
