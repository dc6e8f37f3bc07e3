"""A trained reader: `Reader.load(folder).answer(rule_text, question)`."""

import contextlib
import dataclasses
import functools
import json
import math
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import Any, Self

from clausewise.errors import ClausewiseError, shorten
from clausewise.networks.descriptions import check_files, check_keys, damaged, read_description
from clausewise.plugins import Plugin
from labeling.alignment.labelers.base import Labeler, UserFunction
from labeling.alignment.labelers.semantic import evidence_reader_of
from labeling.alignment.labelers.storing import open_labeler
from labeling.evidence.reader import EvidenceReader
from labeling.quality.corrections import Corrections, corrections_from_json
from labeling.records import Utterance
from labeling.rule import Rule
from labeling.rulebook.file.reading import read_rulebook, sound_rules
from labeling.semantic_models import EMBEDDING_MODEL, EVIDENCE_MODEL
from model.answers import Answer, Screening, UnitState, Verdict
from model.caution import Caution
from model.certainty import inferred, of_reply
from model.endings import as_answer, unless_spent, unless_unanswered
from model.familiarity import Familiarity
from model.history import HistoryAligner
from model.inputs import Dialogue, read_dialogues
from model.protocol import Case, Decider, Runtime
from model.readers.chat.asking import ChatModel
from model.readers.chat.reader import chat_answers
from model.readers.chat.settings import ChatSettings
from model.readers.rulebook.reader import Facts, RulebookAnswerer
from model.registry import READERS
from model.retrieval import settings as retrieval
from model.user_decider import UserDecider
from model.verdicts import checked_verdicts
from segmenter.cutting import segment
from segmenter.registry import SEGMENTERS
from segmenter.segmenters.base import Segmenter, SegmenterSetup
from segmenter.segmenters.making import make_segmenter
from segmenter.units import Span, Unit

History = Iterable[tuple[str, bool | str | float | date | None]]
UserSegmenter = Callable[[str], Iterable[Span]] | type[Segmenter] | Segmenter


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
        entailment_model: str | None = None,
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
        self._aligner = HistoryAligner(fitted_labeler, _corrections(folder, description))
        # A scenario is read with the bundle's own models, so that it never needs a download.
        own_models = EvidenceReader(None) if entailment_model == "none" else evidence_reader_of(fitted_labeler)
        self._own_models = own_models
        runtime = Runtime(device, self._aligner, own_models, Caution(_familiarity(folder, description), own_models))
        self._decider = _decider(folder, description, reader, runtime)
        reply_model = entailment_model or str(description.get("reply_model", EVIDENCE_MODEL))
        self.evidence = EvidenceReader(reply_model, device)
        """Reads replies in the person's own words."""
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
        entailment_model: str | None = None,
    ) -> Self:
        """Return the reader in a bundle's `folder`, on the torch `device`.

        A bundle holds no code. If it was made with your own `segmenter` (a function or class), labeling
        `functions`, `labeler` or `reader` (each a class, or its `module:name`), pass them again.
        `entailment_model` reads the person's own words, in place of what --reply-model named in training.
        """
        return cls(Path(folder), device, segmenter, functions, reader, labeler, entailment_model)

    @staticmethod
    def from_rulebook(
        path: str | Path,
        *,
        device: str = "auto",
        embedding_model: str = EMBEDDING_MODEL,
        entailment_model: str = EVIDENCE_MODEL,
        retrieval_model: str = retrieval.DEFAULT_MODEL,
    ) -> "RulebookReader":
        """Return a reader that answers from the rulebook at `path`, with no bundle.

        Its `answer` also takes an empty rule text, to search for the rule.
        Each model is a hub name, a folder or `none`, and loads when it is first needed.
        """
        book = read_rulebook(Path(path))
        evidence = EvidenceReader(entailment_model, device, embedding_model)
        return RulebookReader(RulebookAnswerer(sound_rules(book, path), book.facts, evidence, retrieval_model))

    @staticmethod
    def from_chat(
        url: str,
        model: str,
        *,
        cache: str | Path | None = None,
        max_tokens: int = ChatSettings.max_tokens,
        workers: int = ChatSettings.workers,
        entailment_model: str = EVIDENCE_MODEL,
    ) -> "ChatReader":
        """Return a reader that asks `model` on the OpenAI-compatible server at `url`, with any key in OPENAI_API_KEY.

        Replies are kept in the folder `cache`. One that cannot be read gives an inquiry with a probability of 0.
        """
        chat = ChatModel(ChatSettings(url, model, max_tokens, workers), Path(cache) if cache else None)
        return ChatReader(chat, entailment_model)

    def answer(
        self, rule_text: str, question: str, scenario: str = "", history: History = (), facts: Facts = None
    ) -> Answer:
        """Return the `Answer` to a question. `history` holds each follow-up question with its answer.

        An answer is True, False, None for "I don't know", or the person's own words, such as "it's £850". Words that
        cannot be read as yes or no settle nothing, and `Answer.unread` says why. No question is asked twice: an inquiry
        with nothing left to ask has no `follow_up`, and its `text` says what the answer depends on.

        `facts` has, by name, those of a rulebook's facts that are known already. It may set `today`.

        The limits are ingestion's: 200,000 characters of rule text, 20,000 of scenario, 2,000 in each question, and 200
        turns. All within them is read, in windows if need be. More raises `ClausewiseError`.
        """
        turns: list[Any] = list(history)
        return self._answer(Utterance(rule_text, question, scenario, turns), facts)

    def screen(self, scenario: str = "", history: History = (), facts: Facts = None) -> Screening:
        """Return the answer of each of a rulebook's rules, and the question that is expected to settle most of them."""
        raise ClausewiseError("Only a rulebook's reader can screen, since it takes all the rules. Load a rulebook.")

    def _answer(self, utterance: Utterance, facts: Facts) -> Answer:
        if facts:
            raise ClausewiseError("Only a rulebook's reader takes facts. Tell them in the scenario.")
        return self.answer_many([utterance])[0]

    def answer_many(self, utterances: Sequence[Utterance], always_ask: bool = False) -> list[Answer]:
        """Return an `Answer` for each utterance, in order. Their labels and evidence are not read.

        With `always_ask`, every answer has the follow-up question that the reader would ask if it inquired.
        """
        dialogues = read_dialogues(utterances, self.evidence)
        answers = self._answers(dialogues, always_ask) if dialogues else []
        return [dataclasses.replace(a, unread=d.unread) for a, d in zip(answers, dialogues, strict=True)]

    def _answers(self, dialogues: Sequence[Dialogue], always_ask: bool) -> list[Answer]:
        cases = [Case(self._rule(utterance.rule_text), utterance, turns) for utterance, turns in dialogues]
        verdicts = checked_verdicts(self.description["reader"], self._decider.decide(cases), cases)
        if not isinstance(self._decider, UserDecider):  # Your own reader's probabilities are yours to give.
            verdicts = list(map(_as_inferred, verdicts))
        verdicts = [unless_unanswered(*pair, self._aligner) for pair in zip(verdicts, cases, strict=True)]
        needs_question = [always_ask or verdict.decision == "inquire" for verdict in verdicts]
        if self.asks:
            unwritten = [i for i, verdict in enumerate(verdicts) if needs_question[i] and not verdict.follow_up]
            written = self._follow_ups.write([cases[i] for i in unwritten], [verdicts[i] for i in unwritten])
            for index, verdict in zip(unwritten, written, strict=True):
                verdicts[index] = verdict
        answers = list(map(_given_replies, map(as_answer, verdicts, needs_question), cases))
        return answers if always_ask else list(map(unless_spent, answers, cases))

    def load_models(self) -> None:
        """Load every model now, so that no answer waits for one."""
        for evidence in (self._own_models, self.evidence):
            evidence.load_models()
        with contextlib.suppress(ClausewiseError):  # A segmenter that is a file of units knows only its own texts.
            self.answer_many(
                [Utterance("You can apply if you rent.", "Can I apply?", "I rent a flat.")], always_ask=True
            )

    def units(self, rule_text: str) -> list[Unit]:
        """Return the units that the bundle's segmenter cuts `rule_text` into."""
        return list(self._rule(rule_text).units)

    @property
    def may_ask(self) -> bool:
        """Whether an inquiry can come with a question, written by the bundle or by the reader itself."""
        return self.asks or getattr(self._decider, "writes_questions", True)


class RulebookReader(Reader):
    """A `Reader` whose conditions, questions and logic are a rulebook's."""

    asks, may_ask = False, True

    def __init__(self, answerer: RulebookAnswerer) -> None:
        self.description, self.evidence, self.answerer = {"reader": "rulebook"}, answerer.evidence, answerer

    def answer_many(self, utterances: Sequence[Utterance], always_ask: bool = False) -> list[Answer]:
        return self.answerer.answers(utterances)

    def load_models(self) -> None:
        self.answerer.load_models()

    def screen(self, scenario: str = "", history: History = (), facts: Facts = None) -> Screening:
        return self.answerer.screen(scenario, list(history), facts)

    def _answer(self, utterance: Utterance, facts: Facts) -> Answer:
        return self.answerer.answers([utterance], facts)[0]

    def units(self, rule_text: str) -> list[Unit]:
        return segment(rule_text)


class ChatReader(Reader):
    """A `Reader` that is a prompt. `chat.figures()` counts its replies and tokens."""

    asks, may_ask = False, True

    def __init__(self, chat: ChatModel, entailment_model: str = EVIDENCE_MODEL) -> None:
        self.description, self.evidence, self.chat = {"reader": "chat"}, EvidenceReader(entailment_model), chat

    def load_models(self) -> None:
        self.evidence.load_models()

    def _answers(self, dialogues: Sequence[Dialogue], always_ask: bool) -> list[Answer]:
        """A chat model cannot be made to ask."""
        cases = [Case(Rule(u.rule_text, self.units(u.rule_text)), u, turns) for u, turns in dialogues]
        return list(map(unless_spent, map(_given_replies, chat_answers(self.chat, dialogues), cases), cases))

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


def _familiarity(folder: Path, description: dict[str, Any]) -> Familiarity | None:
    try:
        return Familiarity(**description["familiarity"]) if "familiarity" in description else None
    except TypeError as error:
        raise damaged(folder, "bundle", "clausewise.json has no valid familiarity") from error


def _as_inferred(verdict: Verdict) -> Verdict:
    units = [u._replace(probability=inferred(u.probability)) for u in verdict.units if isinstance(u, UnitState)]
    return verdict._replace(probability=inferred(verdict.probability), units=units)


def _given_replies(answer: Answer, case: Case) -> Answer:
    """The reader took each reply for a sure yes or no, so its answer is only as likely as their readings."""
    readings = math.prod(of_reply(turn.reply) for turn in case.turns)
    return dataclasses.replace(answer, probability=answer.probability * readings)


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
