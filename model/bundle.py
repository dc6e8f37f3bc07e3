"""A trained reader: `Reader.load(folder).answer(rule_text, question)`."""

import dataclasses
import functools
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from clausewise.errors import ClausewiseError, shorten
from clausewise.limits import TURNS
from clausewise.networks.descriptions import check_files, check_keys, damaged, read_description
from clausewise.plugins import Plugin
from labeling.alignment.labelers.base import Labeler, UserFunction
from labeling.alignment.labelers.storing import open_labeler
from labeling.evidence.reader import EvidenceReader
from labeling.quality.corrections import Corrections, corrections_from_json
from labeling.records import Utterance
from labeling.rule import Rule
from labeling.rulebook.file.reading import read_rulebook, sound_rules
from labeling.semantic_models import EMBEDDING_MODEL, ENTAILMENT_MODEL
from model.answers import Answer, Reason, UnitState, Verdict
from model.history import HistoryAligner
from model.inputs import with_plain_answers
from model.protocol import Case, Decider, Runtime
from model.readers.chat.asking import ChatModel
from model.readers.chat.reader import chat_answers
from model.readers.chat.settings import ChatSettings
from model.readers.rulebook.reader import RulebookAnswerer
from model.registry import READERS
from model.retrieval import settings as retrieval
from model.user_decider import UserDecider
from model.verdicts import checked_verdicts
from segmenter.cutting import segment
from segmenter.registry import SEGMENTERS
from segmenter.segmenters.base import Segmenter, SegmenterSetup
from segmenter.segmenters.making import make_segmenter
from segmenter.units import Span, Unit

UserSegmenter = Callable[[str], Iterable[Span]] | type[Segmenter] | Segmenter
_LEAST_TURNS_ALLOWED = 6


class Reader:
    """A loaded bundle. It sees a rule text, a question, a scenario and a history, and nothing else.

    Several threads may share one.
    """

    def __init__(
        self,
        folder: Path,
        device: str,
        segmenter: UserSegmenter | None,
        functions: Sequence[UserFunction] | None,
        reader: type[Decider] | str | None = None,
        labeler: type[Labeler] | Labeler | str | None = None,
    ) -> None:
        self.description = description = read_bundle_description(folder)
        check_files(folder, description, ["labeler.json"])
        user_parts = {"segmenter": segmenter, "functions": functions, "reader": reader, "labeler": labeler}
        for name, passed in user_parts.items():
            if name in description["user_parts"] and passed is None:
                raise ClausewiseError(
                    f"The bundle {folder} was made with your own {name}, {description['user_parts'][name]['name']}, "
                    f"and holds no code. Pass it again: --{name} on the command line, or {name}=… to Reader.load."
                )
        if labeler is not None and "labeler" not in description["user_parts"]:
            raise ClausewiseError(f"The bundle {folder} was made with a built-in labeller. Leave out the labeler.")
        cutter = _segmenter(folder, description, segmenter, device)
        self._rule = functools.lru_cache(1_000)(lambda text: Rule(text, cutter.units([text])[0]))
        labeler_source = Plugin.find(labeler).load() if isinstance(labeler, str) else labeler
        fitted_labeler = open_labeler(folder / "labeler.json", labeler_source, functions or None, device)
        aligner = HistoryAligner(fitted_labeler, _corrections(folder, description))
        runtime = Runtime(device, aligner)
        self._decider = _decider(folder, description, reader, runtime)
        self.evidence = EvidenceReader(str(description.get("reply_model", ENTAILMENT_MODEL)), device)
        """Reads replies in the person's own words, with the model that --reply-model named in training."""
        self.asks: bool = description["ask_about"] != "nothing"
        """Whether the bundle writes a follow-up question for each inquiry that its reader leaves without one."""
        if self.asks:
            from model.questions.follow_ups import FollowUps  # Here, since a rulebook's reader may need no torch.

            skips_answered = description["ask_about"] == "open"
            is_tight = bool(description.get("tight_spans"))
            self._follow_ups = FollowUps(folder, runtime, skips_answered, description["rephraser_beams"], is_tight)

    @classmethod
    def load(
        cls,
        folder: str | Path,
        *,
        device: str = "auto",
        segmenter: UserSegmenter | None = None,
        functions: Sequence[UserFunction] | None = None,
        reader: type[Decider] | str | None = None,
        labeler: type[Labeler] | Labeler | str | None = None,
    ) -> Self:
        """Return the reader in a bundle's `folder`, on the torch `device`.

        A bundle holds no code. If it was made with your own `segmenter` (a function or class), labeling
        `functions`, `labeler` or `reader` (each a class, or its `module:name`), pass them again.
        """
        return cls(Path(folder), device, segmenter, functions, reader, labeler)

    @staticmethod
    def from_rulebook(
        path: str | Path,
        *,
        device: str = "auto",
        embedding_model: str = EMBEDDING_MODEL,
        entailment_model: str = ENTAILMENT_MODEL,
        retrieval_model: str = retrieval.DEFAULT_MODEL,
    ) -> "Reader":
        """Return a reader that answers from the rulebook at `path`, with no bundle.

        Its `answer` also takes an empty rule text, to search for the rule, and None as a reply, for "I don't know".
        Each model is a hub name, a folder or `none`, and loads when it is first needed.
        """
        rules = sound_rules(read_rulebook(Path(path)), path)
        evidence = EvidenceReader(entailment_model, device, embedding_model)
        return _RulebookReader(RulebookAnswerer(rules, evidence, retrieval_model))

    @staticmethod
    def from_chat(
        url: str,
        model: str,
        *,
        cache: str | Path | None = None,
        max_tokens: int = ChatSettings.max_tokens,
        workers: int = ChatSettings.workers,
    ) -> "ChatReader":
        """Return a reader that asks `model` on the OpenAI-compatible server at `url`, with any key in OPENAI_API_KEY.

        Replies are kept in the folder `cache`. One that cannot be read gives an inquiry with a probability of 0.
        """
        return ChatReader(ChatModel(ChatSettings(url, model, max_tokens, workers), Path(cache) if cache else None))

    def answer(
        self, rule_text: str, question: str, scenario: str = "", history: Iterable[tuple[str, bool | str | None]] = ()
    ) -> Answer:
        """Return the `Answer` to a question. `history` holds each follow-up question with its answer.

        An answer is True, False or the person's own words, such as "it's £850". Words that cannot be read as yes or no
        raise `ClausewiseError`, which says why: ask again, or leave that turn out. No question is asked twice: an
        inquiry with nothing left to ask has no `follow_up`, and its `text` says what the answer depends on.

        The limits are ingestion's: 200,000 characters of rule text, 20,000 of scenario, 2,000 in each question, and 200
        turns. All within them is read, in windows if need be. More raises `ClausewiseError`.
        """
        turns: list[Any] = list(history)
        return self.answer_many([Utterance(rule_text, question, scenario, turns)])[0]

    def answer_many(self, utterances: Sequence[Utterance], always_ask: bool = False) -> list[Answer]:
        """Return an `Answer` for each utterance, in order. Their labels and evidence are not read.

        With `always_ask`, every answer has the follow-up question that the reader would ask if it inquired.
        """
        inputs = with_plain_answers(utterances, self.evidence)
        cases = [Case(self._rule(utterance.rule_text), utterance) for utterance in inputs]
        if not cases:
            return []
        verdicts = checked_verdicts(self.description["reader"], self._decider.decide(cases), cases)
        needs_question = [always_ask or verdict.decision == "inquire" for verdict in verdicts]
        if self.asks:
            unwritten = [i for i, verdict in enumerate(verdicts) if needs_question[i] and not verdict.follow_up]
            written = self._follow_ups.write([cases[i] for i in unwritten], [verdicts[i] for i in unwritten])
            for index, verdict in zip(unwritten, written, strict=True):
                verdicts[index] = verdict
        answers = [_answer(verdict, asks) for verdict, asks in zip(verdicts, needs_question, strict=True)]
        return answers if always_ask else [_unless_spent(*pair) for pair in zip(answers, cases, strict=True)]

    def units(self, rule_text: str) -> list[Unit]:
        """Return the units that the bundle's segmenter cuts `rule_text` into."""
        return list(self._rule(rule_text).units)

    @property
    def may_ask(self) -> bool:
        """Whether an inquiry can come with a question, written by the bundle or by the reader itself."""
        return self.asks or getattr(self._decider, "writes_questions", True)


class _RulebookReader(Reader):
    """A `Reader` whose conditions, questions and logic are a rulebook's."""

    asks, may_ask = False, True

    def __init__(self, answerer: RulebookAnswerer) -> None:
        self.description, self.evidence, self._answerer = {"reader": "rulebook"}, answerer.evidence, answerer

    def answer_many(self, utterances: Sequence[Utterance], always_ask: bool = False) -> list[Answer]:
        return self._answerer.answer_many(utterances)

    def units(self, rule_text: str) -> list[Unit]:
        return segment(rule_text)


class ChatReader(Reader):
    """A `Reader` that is a prompt. `chat.figures()` counts its replies and tokens."""

    asks, may_ask = False, True

    def __init__(self, chat: ChatModel) -> None:
        self.description, self.evidence, self.chat = {"reader": "chat"}, EvidenceReader(), chat

    def answer_many(self, utterances: Sequence[Utterance], always_ask: bool = False) -> list[Answer]:
        """Return an `Answer` for each utterance. A chat model cannot be made to ask."""
        inputs = with_plain_answers(utterances, self.evidence)
        cases = [Case(Rule(utterance.rule_text, self.units(utterance.rule_text)), utterance) for utterance in inputs]
        return list(map(_unless_spent, chat_answers(self.chat, inputs), cases))

    def units(self, rule_text: str) -> list[Unit]:
        """Return the units of the `rules` segmenter, which only limit the length of a dialogue."""
        return segment(rule_text)


def read_bundle_description(folder: Path) -> dict[str, Any]:
    """Return the `clausewise.json` of a bundle that `Reader` loads. Raise `ClausewiseError` if it lacks anything."""
    description = read_description(folder, "bundle")
    if description.get("reader") == "flow":
        raise ClausewiseError(f"The bundle {folder} is from FlowPipeline. Load it with model.FlowReader.")
    types = {"reader": str, "segmenter": str, "conditions": object, "ask_about": str, "rephraser_beams": int}
    check_keys(folder, "bundle", description, {**types, "user_parts": dict})
    for name, part in description["user_parts"].items():
        if not isinstance(part, dict) or not {"name", "hash"} <= part.keys():
            raise damaged(folder, "bundle", f"clausewise.json has no name and hash for your {name}")
    return description


def _corrections(folder: Path, description: dict[str, Any]) -> Corrections:
    if not description.get("has_corrections"):
        return {}
    try:
        return corrections_from_json(json.loads((folder / "corrections.json").read_bytes()))
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise damaged(folder, "bundle", f"corrections.json cannot be read: {error}") from error


def _answer(verdict: Verdict, with_question: bool) -> Answer:
    units = [unit for unit in verdict.units if isinstance(unit, UnitState)]
    conditions = [(i, units[i]) for i in verdict.logic.conditions] if verdict.logic and units else []
    reasons = [
        Reason(str(index), unit.text, unit.state == "entailment", unit.settled_by, unit.words or "", unit.probability)
        for index, unit in conditions
        if unit.state != "neutral" and unit.settled_by and verdict.decision != "irrelevant"
    ]
    follow_up, span = (verdict.follow_up, verdict.span) if with_question else (None, None)
    asks = verdict.decision == "inquire" and follow_up
    still_open = [unit.text for _, unit in conditions if unit.state == "neutral"] if asks else []
    return Answer(verdict.decision, verdict.probability, units, verdict.logic, follow_up, span, reasons, still_open)


def _unless_spent(answer: Answer, case: Case) -> Answer:
    """A dialogue must end. So where a reader would ask again, or go on and on, it says what the answer depends on."""
    is_too_long = len(case.history) >= min(TURNS, max(_LEAST_TURNS_ALLOWED, 2 * len(case.units)))
    if not answer.follow_up or not (is_too_long or case.has_asked(answer.follow_up)):
        return answer
    asked_about = case.rule_text[slice(*answer.span)] if answer.span else answer.follow_up
    return dataclasses.replace(answer, follow_up=None, depends_on=answer.depends_on or [asked_about])


def _decider(folder: Path, description: dict[str, Any], user_class: Any, runtime: Runtime) -> Decider | UserDecider:
    name, files = description["reader"], folder / description.get("reader_folder", "")
    if "reader" in description["user_parts"]:
        if isinstance(user_class, str):
            user_class = Plugin.find(user_class).load()
        return UserDecider(user_class, name, files, runtime)
    if user_class is not None:
        raise ClausewiseError(f"The bundle {folder} was made with the built-in reader {name}. Leave out the reader.")
    if name not in READERS.names:  # Only the caller may name a module, since importing one runs it.
        raise ClausewiseError(
            f"The bundle {folder} has the reader {shorten(name)}, which this release lacks. Upgrade Clausewise."
        )
    return READERS.find(name).load().load(files, runtime)


def _segmenter(folder: Path, description: dict[str, Any], source: UserSegmenter | None, device: str) -> Segmenter:
    if source is None:
        # Only a name in the table: a bundle never chooses what code is imported.
        if description["segmenter"] not in SEGMENTERS.names:
            raise ClausewiseError(f"The bundle {folder} needs the segmenter {description['segmenter']}. Pass it.")
        source = SEGMENTERS.find(description["segmenter"]).load()
    return make_segmenter(source, SegmenterSetup(description["conditions"], device, folder / "segmenter"))
