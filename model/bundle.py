"""A trained reader: `Reader.load(folder).answer(rule_text, question)`."""

import functools
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from clausewise.errors import ClausewiseError, shorten
from clausewise.versions import read_description
from labeling.labelers import UserFunction, labeler_from
from labeling.records import Turn, Utterance
from labeling.rule import Rule
from model.answers import Answer, Verdict
from model.discern.reader import DiscernDecider
from model.factored.reader import FactoredDecider
from model.history import HistoryAligner
from model.questions.rephraser import Rephraser
from model.questions.span import SpanExtractor
from model.questions.span_choice import choose_span
from segmenter.cutting import segment, units_from_offsets
from segmenter.pointer import PointerSegmenter
from segmenter.units import Span, Unit

UserSegmenter = Callable[[str], Iterable[Span]]


class Reader:
    """Sees a rule text, a question, a scenario and a history, and nothing else."""

    def __init__(
        self, folder: Path, device: str, segmenter: UserSegmenter | None, functions: Sequence[UserFunction] | None
    ) -> None:
        self.description = description = read_description(folder, "bundle")
        if description["reader"] == "flow":
            raise ClausewiseError(f"The bundle {folder} is from FlowPipeline. Load it with model.FlowReader.")
        for name, passed in (("segmenter", segmenter), ("functions", functions)):
            if name in description["user_parts"] and passed is None:
                raise ClausewiseError(
                    f"The bundle {folder} was made with your own {name}, {description['user_parts'][name]['name']}, "
                    f"and holds no code. Pass it again: --{name} on the command line, or {name}=… to Reader.load."
                )
        cut = _segmenter(folder, description, segmenter, device)
        self._rule = functools.lru_cache(1_000)(lambda text: Rule(text, cut(text)))
        self._aligner = HistoryAligner(labeler_from(_labeler(folder), functions or ()))
        is_factored = description["reader"] == "factored"
        self._decide = FactoredDecider(folder, device, self._aligner) if is_factored else DiscernDecider(folder, device)
        self.asks: bool = description["ask_about"] != "nothing"
        """Whether an inquiry comes with its follow-up question."""
        if self.asks:
            self._extractor = SpanExtractor.load(folder / "span", device)
            self._rephraser = Rephraser.load(folder / "rephraser", device)

    @classmethod
    def load(
        cls,
        folder: str | Path,
        *,
        device: str = "auto",
        segmenter: UserSegmenter | None = None,
        functions: Sequence[UserFunction] | None = None,
    ) -> Self:
        """If the bundle was made with your own segmenter (text to offsets) or labeling functions, pass them again."""
        return cls(Path(folder), device, segmenter, functions)

    def answer(
        self, rule_text: str, question: str, scenario: str = "", history: Iterable[tuple[str, bool]] = ()
    ) -> Answer:
        """`history` holds each follow-up question with its answer, True or False."""
        return self.answer_many([Utterance(rule_text, question, scenario, [Turn(*turn) for turn in history])])[0]

    def answer_many(self, utterances: Sequence[Utterance], always_ask: bool = False) -> list[Answer]:
        """With `always_ask`, every answer has the follow-up question that the reader would ask if it inquired."""
        seen = [_inputs(utterance) for utterance in utterances]
        cases = [(self._rule(utterance.rule_text), utterance) for utterance in seen]
        verdicts = self._decide(cases)
        if not self.asks:
            return [verdict.answer for verdict in verdicts]
        asking = [i for i, verdict in enumerate(verdicts) if always_ask or verdict.answer.decision == "inquire"]
        asked = dict(zip(asking, self._ask([(*cases[i], verdicts[i]) for i in asking]), strict=True))
        return [asked.get(index, verdict.answer) for index, verdict in enumerate(verdicts)]

    def _ask(self, cases: Sequence[tuple[Rule, Utterance, Verdict]]) -> list[Answer]:
        skips_answered = self.description["ask_about"] == "open"
        found = self._extractor.candidates([utterance for _, utterance, _ in cases])
        spans = [
            (rule.text, choose_span(rule, candidates, self._aligner(rule, u) if skips_answered else [], v.next_units))
            for (rule, u, v), candidates in zip(cases, found, strict=True)
        ]
        written = zip(cases, spans, self._rephraser.rephrase(spans, self.description["rephraser_beams"]), strict=True)
        return [verdict.answer._replace(follow_up=text, span=span) for (*_, verdict), (_, span), text in written]


def _inputs(utterance: Utterance) -> Utterance:
    """What a model may see. The id stays only so that a refusal can name it."""
    if not utterance.rule_text.strip() or not utterance.question.strip():
        raise ClausewiseError("A reader needs a rule text and a question, and one of them is empty.")
    history = [Turn(*turn) for turn in utterance.history]
    for question, answer in history:
        if answer not in (True, False):
            raise ClausewiseError(f"The answer to {shorten(question)} should be True or False, not {shorten(answer)}.")
    scenario = utterance.scenario or ""
    return Utterance(utterance.rule_text, utterance.question, scenario, history, utterance_id=utterance.utterance_id)


def _labeler(folder: Path) -> Any:
    try:
        return json.loads((folder / "labeler.json").read_bytes())
    except (OSError, ValueError) as error:
        raise ClausewiseError(f"The bundle {folder} is damaged or incomplete: {error}") from error


def _segmenter(
    folder: Path, description: dict[str, Any], own: UserSegmenter | None, device: str
) -> Callable[[str], list[Unit]]:
    if own:
        return lambda text: units_from_offsets(text, own(text))
    if description["segmenter"] == "sentences":
        return functools.partial(segment, edus=None)
    cut = functools.partial(segment, conditions=description["conditions"])
    if description["segmenter"] == "rules":
        return cut
    return functools.partial(cut, edus=PointerSegmenter.load(folder / "segmenter", device))
