"""Writes the follow-up question for a reader that only decided to ask one."""

from collections.abc import Sequence
from pathlib import Path

from clausewise.networks.deferred import Deferred
from labeling.question_writers import Topic, Written
from labeling.records import Utterance
from model.answers import Verdict
from model.protocol import Case, Runtime
from model.questions.rephraser import Rephraser
from model.questions.span import ScoredSpan, SpanExtractor
from model.questions.span_choice import TIGHT, SpanChoice, ranked_spans
from segmenter.units import Span

_TRIES = 3


class FollowUps:
    """The span extractor and rephraser in a bundle's `folder`. `skips_answered` avoids spans already asked about."""

    def __init__(self, folder: Path, runtime: Runtime, skips_answered: bool, beams: int, is_tight: bool) -> None:
        self._extractor = Deferred(SpanExtractor.load, folder / "span", "span extractor", runtime.device)
        self._rephraser = Deferred(Rephraser.load, folder / "rephraser", "rephraser", runtime.device)
        self._aligner, self._skips_answered, self._beams = runtime.aligner, skips_answered, beams
        self._choice = TIGHT if is_tight else SpanChoice()

    def write(self, cases: Sequence[Case], verdicts: Sequence[Verdict]) -> list[Verdict]:
        """Return each case's verdict with a `span` and a `follow_up`. A span that the reader chose is kept.

        If the question has been asked already, the next best span is tried. The last try stands, even so.
        """
        candidate_spans = self._candidates(cases, verdicts) if cases else []
        choices = []
        for case, verdict, candidates in zip(cases, verdicts, candidate_spans, strict=True):
            answered = self._spent_spans(case) if self._skips_answered else []
            ranked = ranked_spans(case.rule, candidates, answered, verdict.next_units, self._choice)
            choices.append([verdict.span] if verdict.span else ranked[:_TRIES])
        written, waiting = list(verdicts), list(range(len(cases)))
        questions: dict[Topic, Written] = {}
        while waiting:
            topics = [Topic(cases[index].rule_text, choices[index].pop(0)) for index in waiting]
            if new := [topic for topic in topics if topic not in questions]:
                questions.update(zip(new, self._rephraser().write(new, self._beams), strict=True))
            for index, topic in zip(waiting, topics, strict=True):
                written[index] = verdicts[index]._replace(follow_up=questions[topic].question, span=topic.span)
            waiting = [i for i in waiting if choices[i] and cases[i].has_asked(written[i].follow_up or "")]
        return written

    def _candidates(self, cases: Sequence[Case], verdicts: Sequence[Verdict]) -> list[list[ScoredSpan]]:
        """Where the reader chooses the unit, the dialogue adds nothing, so one reading serves all of a rule's."""
        dialogues = [
            (case.rule_text, case.question, "", ())
            if self._choice.stays_in_unit and verdict.next_units
            else (case.rule_text, case.question, case.scenario, tuple(case.utterance.history))
            for case, verdict in zip(cases, verdicts, strict=True)
        ]
        distinct = list(dict.fromkeys(dialogues))
        found = dict(zip(distinct, self._extractor().candidates([Utterance(*one) for one in distinct]), strict=True))
        return [found[dialogue] for dialogue in dialogues]

    def _spent_spans(self, case: Case) -> list[Span]:
        """The words that a turn has settled, or that the person could not answer about."""
        settled = [turn.alignment for turn in self._aligner.settling(case.rule, case.utterance)]
        unread = [self._aligner.align(case.rule, question) for question in case.unread_questions]
        return [a.span for a in (*settled, *(a for a in unread if a.relation in (None, "same"))) if a.span]
