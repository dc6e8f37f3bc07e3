"""Ties the questions of a dialogue's history to a rule's conditions."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from labeling.alignment.labelers.base import Labeler
from labeling.evidence.finding import Claim
from labeling.evidence.reader import EvidenceReader
from labeling.quotes import as_asked
from labeling.rule import Rule
from labeling.rulebook.polarity import is_denied_by_frame
from labeling.rulebook.rules import BookRule, Condition
from labeling.rulebook.units import separate_spans
from model.certainty import inferred
from model.readers.rulebook.limits import Limit
from segmenter.cutting import units_from_offsets
from segmenter.english.questions import yes_and_no
from segmenter.units import Span


class Tie(NamedTuple):
    """What each answer to a question makes of a condition: true, false, or with None, nothing."""

    condition: str
    if_yes: bool | None
    if_no: bool | None
    probability: float


class TurnMatcher:
    """A condition's own question needs no model, nor does one that differs from it only in a limit.

    Any other goes to `labeler()`, with the quotes as its units. If that finds none, `evidence` reads each answer as a
    fact that the person told: "I have a job" says something of "you are unemployed".
    """

    def __init__(self, labeler: Callable[[], Labeler], evidence: EvidenceReader) -> None:
        self._labeler, self._evidence = labeler, evidence
        self._rule = functools.lru_cache(1_000)(_cut_at_quotes)
        self.ties = functools.lru_cache(10_000)(self._ties)

    def _ties(self, rule: BookRule, question: str, is_explained: bool) -> Sequence[Tie]:
        """The conditions that an answer may settle. A question that `is_explained` otherwise goes to no labeller."""
        asked, limit = as_asked(question), Limit.of(question)
        own = [c for c in rule.conditions if c.question and as_asked(c.question) == asked]
        ties = [Tie(c.id, not c.negated, c.negated, 1.0) for c in own]
        by_limit = _by_limit(limit, [c for c in rule.conditions if c not in own], inferred())
        if ties or by_limit or is_explained or not rule.conditions:
            return ties + by_limit
        tie = self._by_labeler(rule, question)
        if tie is None:
            return self._as_facts(rule, question) if self._evidence.has_models else []
        # The labeller says what the question measures. If the numbers bear it out, they may settle more.
        if limit and (tied := Limit.of(rule.condition(tie.condition).question)):
            by_limit = _by_limit(limit._replace(measure=tied.measure), rule.conditions, tie.probability)
        return by_limit if tie in by_limit else [tie]

    def _as_facts(self, rule: BookRule, question: str) -> list[Tie]:
        after_yes, after_no = self._evidence.scenarios([(told, claims_of(rule)) for told in yes_and_no(question)])
        return [
            Tie(c.id, yes.holds, no.holds, min(found.probability for found in (yes, no) if found.holds is not None))
            for c, yes, no in zip((c for c in rule.conditions if c.question), after_yes, after_no, strict=True)
            if yes.holds != no.holds
        ]

    def _by_labeler(self, rule: BookRule, question: str) -> Tie | None:
        text = self._rule(rule)
        alignment = self._labeler().align(text, [question])[question]
        if alignment.span is None or alignment.unit_index is None:
            return None
        unit = text.units[alignment.unit_index]
        condition = max(rule.conditions, key=lambda c: _overlap(rule.span_of(c), alignment.span or unit[:2]))
        start, end = rule.span_of(condition)
        if not _overlap((start, end), unit[:2]) or (start, end) not in _separate_spans(rule):
            return None
        # The labeller counts a "must not:" above the quote as part of it. In a rulebook, the logic says that.
        truths = _reversed_if(is_denied_by_frame(text, (start, end)), alignment.truth(True), alignment.truth(False))
        return Tie(condition.id, *truths, inferred(alignment.confidence or 0.0))


def claims_of(rule: BookRule) -> list[Claim]:
    """Return the conditions that have a question, as the evidence reader takes them."""
    return [Claim(c.question, c.quote.lstrip("*-• "), c.negated) for c in rule.conditions if c.question]


def _by_limit(limit: Limit | None, conditions: Sequence[Condition], probability: float) -> list[Tie]:
    return [
        Tie(c.id, *_reversed_if(c.negated, limit.answers(own, True), limit.answers(own, False)), probability)
        for c in conditions
        if limit and (own := Limit.of(c.question)) and own.measure == limit.measure
    ]


def _reversed_if(negated: bool, if_yes: bool | None, if_no: bool | None) -> tuple[bool | None, bool | None]:
    return None if if_yes is None else if_yes != negated, None if if_no is None else if_no != negated


def _overlap(first: Span, second: Span) -> int:
    return max(0, min(first[1], second[1]) - max(first[0], second[0]))


def _separate_spans(rule: BookRule) -> list[Span]:
    return separate_spans([rule.span_of(condition) for condition in rule.conditions])


def _cut_at_quotes(rule: BookRule) -> Rule:
    return Rule(rule.rule_text, units_from_offsets(rule.rule_text, _separate_spans(rule)))
