"""What the questions of one dialogue tell about each other."""

import itertools
import re
from collections.abc import Mapping, Sequence

from rapidfuzz import fuzz

from labeling.alignment.functions.case import Case
from labeling.alignment.voting import Candidate
from segmenter.units import Span

QuestionPath = Sequence[str]
"""The questions of one dialogue, in the order asked."""


def place_in_tree(cases: Mapping[str, Case], paths: Sequence[QuestionPath], spans: Mapping[str, Span]) -> None:
    """Set each case's `after`, `before` and `repeated` from the questions asked just before and after it.

    `spans` holds the best match so far of each question that has one.
    """
    for path in paths:
        for earlier, later in itertools.pairwise(path):
            if earlier != later and earlier in spans and later in spans:
                if cases[later].after is None:
                    cases[later].after = spans[earlier][1]
                if cases[earlier].before is None:
                    cases[earlier].before = spans[later][0]
                if not _is_rewording(earlier, later):
                    shared = cases[earlier].content & cases[later].content
                    cases[earlier].repeated |= shared
                    cases[later].repeated |= shared


def share_out(
    cases: Mapping[str, Case], ranked: Mapping[str, Sequence[Candidate]], paths: Sequence[QuestionPath]
) -> dict[str, Candidate]:
    """Choose one of each question's `ranked` candidates, so that a dialogue's questions get different words.

    If two questions in one dialogue match the same words, the one whose best match leads by more votes keeps them. The
    other moves to its next match, if it has one. "Do you draw a war pension?" and "Does your spouse draw a pension?"
    both match "draw a war pension" best, so the second moves to "your partner is paid a pension".

    Two wordings of one question may share a span.
    """
    rivals: dict[str, set[str]] = {question: set() for question in cases}
    for path in paths:
        for question in rivals.keys() & set(path):
            rivals[question].update(path)
    taken_spans: dict[str, Span] = {}
    chosen = {}

    def sureness(question: str) -> tuple[float, float, str]:
        candidates, case = ranked[question], cases[question]
        margin = 1 - candidates[1].support / candidates[0].support if candidates[1:] else 1.0
        return -margin, -case.overlap(case.rule.words_in(candidates[0].span)), question

    for question in sorted(ranked, key=sureness) if paths else ranked:
        claimed = [
            taken_spans[rival] for rival in rivals[question] & taken_spans.keys() if not _is_rewording(question, rival)
        ]
        unclaimed = (
            candidate for candidate in ranked[question] if not any(_is_same(candidate.span, span) for span in claimed)
        )
        chosen[question] = next(unclaimed, ranked[question][0])
        taken_spans[question] = chosen[question].span
    return chosen


def _is_same(first: Span, second: Span) -> bool:
    return 2 * (min(first[1], second[1]) - max(first[0], second[0])) > first[1] - first[0]


def _is_rewording(first: str, second: str) -> bool:
    same_numbers = re.findall(r"\d+", first) == re.findall(r"\d+", second)
    return same_numbers and fuzz.ratio(first.lower(), second.lower()) >= 95
