"""A trained reader: `Reader.load(folder).answer(rule_text, question)`."""

import functools
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from clausewise.descriptions import check_files, check_keys, damaged, read_description
from clausewise.errors import ClausewiseError, shorten
from clausewise.limits import QUESTION_CHARACTERS, RULE_TEXT_CHARACTERS, SCENARIO_CHARACTERS, TURNS, check_limit
from clausewise.plugins import Plugin
from labeling.corrections import Corrections, corrections_from_json
from labeling.labelers.base import Labeler, UserFunction
from labeling.labelers.storing import open_labeler
from labeling.records import Turn, Utterance
from labeling.replies.model_choice import DEFAULT_MODEL
from labeling.replies.reading import ReplyReader
from labeling.rule import Rule
from model.answers import Answer, UnitState, Verdict
from model.history import HistoryAligner
from model.protocol import Case, Decider, Runtime
from model.questions.writer import QuestionWriter
from model.registry import READERS
from model.user_decider import UserDecider
from model.verdicts import checked_verdicts
from segmenter.registry import SEGMENTERS
from segmenter.segmenters.base import Segmenter, SegmenterSetup
from segmenter.segmenters.making import make_segmenter
from segmenter.units import Span, Unit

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
        reply_model = str(description.get("reply_model", DEFAULT_MODEL))
        self.replies = ReplyReader(None if reply_model == "none" else reply_model, device)
        """Reads replies in the person's own words, with the model that --reply-model named in training."""
        self.asks: bool = description["ask_about"] != "nothing"
        """Whether the bundle writes a follow-up question for each inquiry that its reader leaves without one."""
        if self.asks:
            skips_answered = description["ask_about"] == "open"
            self._writer = QuestionWriter(folder, runtime, skips_answered, description["rephraser_beams"])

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

    def answer(
        self, rule_text: str, question: str, scenario: str = "", history: Iterable[tuple[str, bool | str]] = ()
    ) -> Answer:
        """Return the `Answer` to a question. `history` holds each follow-up question with its answer.

        An answer is True, False or the person's own words, such as "it's £850". Words that cannot be read as yes or no
        raise `ClausewiseError`, which says why: ask again, or leave that turn out.

        The limits are ingestion's: 200,000 characters of rule text, 20,000 of scenario, 2,000 in each question, and 200
        turns. All within them is read, in windows if need be. More raises `ClausewiseError`.
        """
        turns: list[Any] = list(history)
        return self.answer_many([Utterance(rule_text, question, scenario, turns)])[0]

    def answer_many(self, utterances: Sequence[Utterance], always_ask: bool = False) -> list[Answer]:
        """Return an `Answer` for each utterance, in order. Their labels and evidence are not read.

        With `always_ask`, every answer has the follow-up question that the reader would ask if it inquired.
        """
        inputs = map(_inputs, self.replies.with_plain_answers(utterances))
        cases = [Case(self._rule(utterance.rule_text), utterance) for utterance in inputs]
        if not cases:
            return []
        verdicts = checked_verdicts(self.description["reader"], self._decider.decide(cases), cases)
        needs_question = [always_ask or verdict.decision == "inquire" for verdict in verdicts]
        if self.asks:
            unwritten = [i for i, verdict in enumerate(verdicts) if needs_question[i] and not verdict.follow_up]
            written = self._writer.write([cases[i] for i in unwritten], [verdicts[i] for i in unwritten])
            for index, verdict in zip(unwritten, written, strict=True):
                verdicts[index] = verdict
        return [
            _answer(verdict, with_question) for verdict, with_question in zip(verdicts, needs_question, strict=True)
        ]

    def units(self, rule_text: str) -> list[Unit]:
        """Return the units that the bundle's segmenter cuts `rule_text` into."""
        return list(self._rule(rule_text).units)

    @property
    def may_ask(self) -> bool:
        """Whether an inquiry can come with a question, written by the bundle or by the reader itself."""
        return self.asks or getattr(self._decider, "writes_questions", True)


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
    answer = Answer(verdict.decision, verdict.probability, units, verdict.logic)
    return answer._replace(follow_up=verdict.follow_up, span=verdict.span) if with_question else answer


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


def _inputs(utterance: Utterance) -> Utterance:
    """What a model may see. The id stays only so that a refusal can name it."""
    if not utterance.rule_text.strip() or not utterance.question.strip():
        raise ClausewiseError("A reader needs a rule text and a question, and one of them is empty.")
    history = [Turn(*turn) for turn in utterance.history]
    for question, answer in history:
        if answer not in (True, False):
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


def _segmenter(folder: Path, description: dict[str, Any], source: UserSegmenter | None, device: str) -> Segmenter:
    if source is None:
        # Only a name in the table: a bundle never chooses what code is imported.
        if description["segmenter"] not in SEGMENTERS.names:
            raise ClausewiseError(f"The bundle {folder} needs the segmenter {description['segmenter']}. Pass it.")
        source = SEGMENTERS.find(description["segmenter"]).load()
    return make_segmenter(source, SegmenterSetup(description["conditions"], device, folder / "segmenter"))
