"""`clausewise predict` and `clausewise ask`."""

import functools
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from clausewise.plugins import Plugin
from clausewise.user_cache import user_cache
from labeling.registry import LABELERS
from labeling.semantic_models import EVIDENCE_MODEL
from model.bundle import ChatReader, Reader, RulebookReader, read_bundle_description
from model.readers.chat.asking import ChatModel
from model.readers.chat.settings import CHAT
from model.registry import READERS
from model.retrieval.settings import DEFAULT_MODEL
from pipelines.cli.choosing import choose_rule, open_rules
from pipelines.cli.dialogue import NO_QUESTIONS, hold_dialogue, hold_screening
from pipelines.cli.predictions import write_predictions
from pipelines.cli.terminal import show
from pipelines.engine.chat_choice import chat_settings
from pipelines.engine.segmenter_choice import segmenter_choice
from pipelines.formats.documents.rule_file import read_named_rule
from pipelines.steps.evaluate.readers import load_reader
from pipelines.steps.retrieve.finder import RuleFinder


def open_reader(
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
    """Return the reader that a command's options name."""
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
    load = functools.partial(open_reader, **bundle, retrieval_model=retrieval_model)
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
    screen: bool,
    facts: list[str],
    **bundle: Any,
) -> None:
    """Hold a dialogue in the terminal until the reader decides.

    It is about the rule text in the file `rule`, or the one that suits the question: among the documents at `rules`,
    or else in the rulebook. With `screen`, it is about all of the rulebook's rules.
    """
    is_rulebook = bool(bundle.get("rulebook"))
    if (screen or facts) and not is_rulebook:
        raise ClausewiseError("--screen and --fact need a --rulebook.")
    if screen and (rule or rules or question):
        raise ClausewiseError("--screen goes through all the rules. Leave out --question, --rule and --rules.")
    if not (rule or rules or is_rulebook):
        raise ClausewiseError("The reader needs a rule text. Pass --rule FILE, or --rules PATH to search documents.")
    text = read_named_rule(rule).rule_text if rule else ""
    reader = open_reader(**bundle, retrieval_model=retrieval_model)
    finder = _finder(rules, retrieval_model, min_match, bundle) if rules else None
    if not reader.may_ask:
        raise ClausewiseError(NO_QUESTIONS)
    given = _typed_facts(reader, facts) if isinstance(reader, RulebookReader) else None
    if screen:
        hold_screening(reader, scenario or "", given)
        return
    try:
        asks_scenario = question is None and scenario is None
        while not (question and question.strip()):
            question = input("Your question: ")
        scenario = (input("Your situation (optional): ") if asks_scenario else scenario) or ""
        if not finder or (text := choose_rule(finder, question, scenario) or ""):
            hold_dialogue(reader, text, question, scenario, given)
    except EOFError:
        show("\nThe input ended before an answer.")


def _typed_facts(reader: RulebookReader, typed: list[str]) -> dict[str, object]:
    gatherer, facts = reader.answerer.gatherer, dict[str, object]()
    for name, sign, value in (text.partition("=") for text in typed):
        if not sign:
            raise ClausewiseError(f"--fact {name} has no value. Write it as in --fact age=70.")
        fact = gatherer.facts.get(name.strip())
        facts[name.strip()] = fact.typed(value) if fact else value
    gatherer.given(facts)  # A slip is refused before the first question.
    return facts
