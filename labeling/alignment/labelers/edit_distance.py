"""`--labeler edit-distance`: the labeller of DISCERN's paper."""

from collections.abc import Sequence
from typing import ClassVar

from labeling.alignment.edit_distance import match_span, nearest_run, stripped
from labeling.alignment.labelers.base import Labeler
from labeling.alignment.records import Alignment, Vote, main_unit
from labeling.alignment.siblings import QuestionPath
from labeling.dialogue.entailment import EntailmentRule
from labeling.rule import Rule


class EditDistanceLabeler(Labeler):
    """Ties each question to the run of words that is fewest edits away, however far. It knows nothing of negation."""

    name: ClassVar[str] = "edit-distance"
    entailment_rule: ClassVar[EntailmentRule] = "paper"

    def propose(self, rule: Rule, questions: Sequence[str], paths: Sequence[QuestionPath]) -> dict[str, Alignment]:
        """Return each question's nearest run. Its confidence is 1 less the edits for each character of the question."""
        return {question: self._nearest(rule, question) for question in questions}

    def _nearest(self, rule: Rule, question: str) -> Alignment:
        wanted = stripped(question)
        match = nearest_run(wanted, rule.clauses)
        if match is None:
            return Alignment(question, votes=[Vote("edit_distance", None)])
        span = match_span(rule.text, rule.clauses, match)
        confidence = round(max(0.0, 1 - match.distance / max(1, len(wanted))), 3)
        unit_indices, votes = list(rule.units_in(span)), [Vote("edit_distance", span)]
        return Alignment(
            question, span, main_unit(rule, span), unit_indices, False, match.distance, confidence, False, votes
        )
