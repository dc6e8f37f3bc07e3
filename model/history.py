"""Ties a dialogue's turns to units at inference, where there is no tree to consult."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from labeling.alignment.labelers.base import Labeler
from labeling.alignment.labelers.checks import naming_failures
from labeling.alignment.rarity import Rarity
from labeling.alignment.records import Alignment
from labeling.quality.corrections import Corrections
from labeling.records import Turn, Utterance
from labeling.rule import Rule
from segmenter.english.words import words_of
from segmenter.units import rule_id


class AlignedTurn(NamedTuple):
    """A turn of the history: where its question lies in the rule text, and the person's answer."""

    alignment: Alignment
    answer: bool

    @property
    def truth(self) -> bool | None:
        """Whether the turn's units hold as written, or None if it settles nothing.

        Yes to "Are you a student?" makes "not a student" false. Yes to "Are you over 18?" says nothing of "over 62".
        """
        return self.alignment.truth(self.answer)


class HistoryAligner:
    """Aligns one question at a time, so that no turn's unit depends on the turns around it.

    `corrections`, by rule id and question, overrule the labeller.
    """

    def __init__(self, labeler: Labeler, corrections: Corrections | None = None) -> None:
        by_rule = corrections or {}
        self.rarity: Rarity = getattr(labeler, "rarity", Rarity())

        @functools.lru_cache(10_000)
        def align(rule: Rule, question: str) -> Alignment:
            with naming_failures(labeler):
                labeler.prepare([(rule, [question])])
            return labeler.align(rule, [question], corrections=by_rule.get(rule_id(rule.text)))[question]

        self.align, self._labeler = align, labeler

    def read_ahead(self, dialogues: Sequence[tuple[Rule, Utterance]]) -> None:
        """Let the semantic labeller's models read many histories in full batches. It changes no alignment."""
        asked: dict[Rule, dict[str, None]] = {}
        for rule, utterance in dialogues:
            asked.setdefault(rule, {}).update(dict.fromkeys(question for question, _ in utterance.history))
        if len(dialogues) > 1 and (read := getattr(self._labeler, "read_ahead", None)):
            with naming_failures(self._labeler):
                read([(rule, list(questions)) for rule, questions in asked.items() if questions])

    def __call__(self, rule: Rule, utterance: Utterance) -> list[AlignedTurn]:
        """Return each turn of the utterance's history, aligned to `rule`. One that settles nothing has no units."""
        turns = [AlignedTurn(self.align(rule, question), answer) for question, answer in utterance.history]
        return [t._replace(alignment=t.alignment._replace(unit_indices=())) if t.truth is None else t for t in turns]

    def settling(self, rule: Rule, utterance: Utterance) -> list[AlignedTurn]:
        """Return only the turns that settle a unit, or a group of them. The built-in readers see no others.

        Yes to "Do you get A or B?" settles neither unit of "A / or B", but the verdict needs no more than that.
        """
        alignments = [(self.align(rule, question), answer) for question, answer in utterance.history]
        turns = [AlignedTurn(_as_group(rule, alignment), answer) for alignment, answer in alignments]
        return [turn for turn in turns if turn.truth is not None]

    def as_seen(self, rule: Rule, utterance: Utterance) -> Utterance:
        """Return the utterance with only its `settling` turns."""
        return utterance._replace(
            history=[Turn(t.alignment.question, t.answer) for t in self.settling(rule, utterance)]
        )


def _as_group(rule: Rule, alignment: Alignment) -> Alignment:
    """A question that joins several units just as the rule text does is the same as all of them together."""
    if alignment.span is None or alignment.relation == "same" or len(rule.units_in(alignment.span)) < 2:
        return alignment
    asked, stated = (
        {word.form for word in words} & {"and", "or"}
        for words in (words_of(alignment.question), rule.words_in(alignment.span))
    )
    return alignment._replace(relation="same") if asked and asked == stated else alignment
