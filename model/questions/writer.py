"""Writes the follow-up question for a reader that only decided to ask one."""

from collections.abc import Sequence
from pathlib import Path

from clausewise.networks.deferred import Deferred
from model.answers import Verdict
from model.protocol import Case, Runtime
from model.questions.rephraser import Rephraser
from model.questions.span import SpanExtractor
from model.questions.span_choice import TIGHT, SpanChoice, ranked_spans
from segmenter.units import Span

_TRIES = 3


class QuestionWriter:
    """The span extractor and rephraser in a bundle's `folder`. `skips_answered` avoids spans already asked about."""

    def __init__(self, folder: Path, runtime: Runtime, skips_answered: bool, beams: int, is_tight: bool) -> None:
        self._extractor = Deferred(SpanExtractor.load, folder / "span", "span extractor", runtime.device)
        self._rephraser = Deferred(Rephraser.load, folder / "rephraser", "rephraser", runtime.device)
        self._aligner, self._skips_answered, self._beams = runtime.aligner, skips_answered, beams
        self._choice = TIGHT if is_tight else SpanChoice()

    def rephrase(self, spans: Sequence[tuple[str, Span]]) -> list[str]:
        """Return a question for each (rule text, span)."""
        return self._rephraser().rephrase(spans, self._beams)

    def write(self, cases: Sequence[Case], verdicts: Sequence[Verdict]) -> list[Verdict]:
        """Return each case's verdict with a `span` and a `follow_up`. A span that the reader chose is kept.

        If the question has been asked already, the next best span is tried. The last try stands, even so.
        """
        candidate_spans = self._extractor().candidates([case.utterance for case in cases]) if cases else []
        choices = []
        for case, verdict, candidates in zip(cases, verdicts, candidate_spans, strict=True):
            history = self._aligner(case.rule, case.utterance) if self._skips_answered else []
            ranked = ranked_spans(case.rule, candidates, history, verdict.next_units, self._choice)
            choices.append([verdict.span] if verdict.span else ranked[:_TRIES])
        written, waiting = list(verdicts), list(range(len(cases)))
        questions: dict[tuple[str, Span], str] = {}
        while waiting:
            spans = [(cases[index].rule_text, choices[index].pop(0)) for index in waiting]
            if new := [item for item in spans if item not in questions]:
                questions.update(zip(new, self.rephrase(new), strict=True))
            for index, item in zip(waiting, spans, strict=True):
                written[index] = verdicts[index]._replace(follow_up=questions[item], span=item[1])
            waiting = [i for i in waiting if choices[i] and cases[i].has_asked(written[i].follow_up or "")]
        return written
