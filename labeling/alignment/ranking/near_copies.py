"""Has the judge check a question that nearly copies its unit, since an entailment model alone believes shared words.

"Have you applied for the grant?" is not "you get the grant", and "not part-time" is not "full-time".
"""

from collections.abc import Callable, Sequence

from labeling.alignment.functions.case import Case
from labeling.alignment.ranking.relation_features import is_left_to_meaning
from labeling.alignment.records import Alignment
from labeling.alignment.relations.detail import details, is_condition
from labeling.alignment.relations.links import SAME
from labeling.alignment.relations.parts import stems
from labeling.alignment.relations.steps import steps_between
from labeling.alignment.statements import unit_text
from labeling.evidence.finding import Finding
from segmenter.english.person import in_first_person
from segmenter.english.questions import yes_and_no
from segmenter.english.words import words_of

JudgePairs = Callable[[Sequence[tuple[str, str]]], list[Finding]]

_SHORT = 6
_LEAST_PROBABILITY = 0.3


def checked(case: Case, alignment: Alignment, judge: JudgePairs) -> Alignment:
    """Return the alignment without any answer that, told as a fact, the judge would not take to settle the unit."""
    span, index = alignment.span, alignment.unit_index
    if span is None or index is None or len(alignment.unit_indices) > 1 or not _is_near_copy(case, index):
        return alignment
    steps = steps_between(case, span, index)
    if steps.limits != SAME or not is_left_to_meaning(case, steps):
        return alignment
    statement = in_first_person(unit_text(case.rule, index).statement)
    told = dict(zip((True, False), yes_and_no(steps.question), strict=True))
    settling = [answer for answer in told if alignment.truth(answer) is not None]
    standing = [
        answer
        for answer, finding in zip(settling, judge([(told[answer], statement) for answer in settling]), strict=True)
        if finding.reversed_if(alignment.truth(answer) == steps.is_framed).true >= _LEAST_PROBABILITY
    ]
    if not standing:
        return Alignment(case.question, votes=alignment.votes)
    return alignment if standing == settling else alignment._replace(relation="stronger" if standing[0] else "weaker")


def _is_near_copy(case: Case, index: int) -> bool:
    """Whether the unit is a short condition on the person, and the question has half of its words."""
    text = unit_text(case.rule, index)
    words = words_of(text.statement)
    stated = stems(details(words))
    is_personal = bool(words) and words[0].form in ("you", "your") and is_condition(case.rule, index)
    # An item such as "Develop a plan" names an aim or a thing, and its statement only guesses at the subject.
    is_personal &= text.words.lower().startswith("you") or text.words[:1].islower()
    return is_personal and 0 < len(stated) <= min(_SHORT, 2 * len(stated & case.content))
