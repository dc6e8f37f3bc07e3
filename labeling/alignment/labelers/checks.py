"""Checks what users' labellers and labeling functions give, and says what is wrong with it."""

import contextlib
import numbers
import operator
import re
import traceback
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from clausewise.errors import ClausewiseError, shorten
from labeling.alignment.records import RELATIONS, Alignment, Vote
from labeling.rule import Rule
from segmenter.units import Span, trim


def checked_span(rule_text: str, question: str, span: Any, author: str) -> Span:
    """The span without white space at its ends. If it holds no word of the rule text, the error names `author`."""
    try:
        start, end = map(operator.index, span)
    except (TypeError, ValueError):
        start = end = -1
    if not (0 <= start < end <= len(rule_text) and re.search(r"\w", rule_text[start:end])):
        raise ClausewiseError(
            f"{author} gave {shorten(span)} for {shorten(question)}. It should give None, or "
            f"the (start, end) of some words of the rule text, which has {len(rule_text)} characters."
        )
    return trim(rule_text, start, end)


def check_min_confidence(value: Any) -> None:
    """Refuse a `min_confidence` that is no probability."""
    if not (isinstance(value, numbers.Real) and 0 <= float(value) <= 1):
        raise ClausewiseError(f"min_confidence should be from 0 to 1, such as 0.9, and not {shorten(value)}.")


def check_alignments(rule: Rule, questions: Sequence[str], alignments: Any, author: str) -> None:
    """Refuse a result of `propose` that lacks a question, or that does not fit the rule."""
    if not isinstance(alignments, Mapping):
        raise ClausewiseError(f"{author} should propose a dict from question to Alignment, not {shorten(alignments)}.")
    for question in questions:
        if fault := _fault(rule, question, alignments.get(question)):
            raise ClausewiseError(
                f"{author} proposed {fault} for {shorten(question)}. "
                "Make each alignment with self.place(rule, question, span, confidence)."
            )


def _fault(rule: Rule, question: str, alignment: Any) -> str | None:
    if not isinstance(alignment, Alignment):
        return f"{shorten(alignment)}, which is no Alignment,"
    if alignment.question != question:
        return f"the alignment of {shorten(alignment.question)}"
    span, confidence = alignment.span, alignment.confidence
    if not _fits(rule, span):
        return f"the span {shorten(span)}, in a text of {len(rule.text)} characters,"
    overlapped = rule.units_in(span) if span else ()
    has_main_unit = alignment.unit_index in alignment.unit_indices if overlapped else alignment.unit_index is None
    if not has_main_unit or any(index not in overlapped for index in alignment.unit_indices):
        return f"a unit_index or unit_indices that do not match the span {span}"
    if span and not (isinstance(confidence, numbers.Real) and 0 <= float(confidence) <= 1):
        return f"the confidence {shorten(confidence)}, which is not from 0 to 1,"
    if not is_relation(alignment.relation):
        return f"the relation {shorten(alignment.relation)}, which is none of {', '.join(RELATIONS)},"
    if not all(isinstance(vote, Vote) and _fits(rule, vote.span) for vote in alignment.votes):
        return f"the votes {shorten(alignment.votes)}, which are not all a Vote within the text,"
    return None


def is_relation(value: Any) -> bool:
    """Whether a value is one of `RELATIONS`, or None."""
    return value is None or (isinstance(value, str) and value in RELATIONS)


def _fits(rule: Rule, span: Any) -> bool:
    try:
        return span is None or (len(span) == 2 and 0 <= operator.index(span[0]) < span[1] <= len(rule.text))
    except TypeError:
        return False


def is_built_in(labeler_class: type) -> bool:
    """Whether a labeller is one of ours. A user's subclass of one is not."""
    return labeler_class.__module__.startswith("labeling.alignment.labelers.")


@contextlib.contextmanager
def naming_failures(labeler: object) -> Iterator[None]:
    """Turn an exception in a user's labeller (or its class) into a message that names it and the line."""
    labeler_class = labeler if isinstance(labeler, type) else type(labeler)
    try:
        yield
    except Exception as error:
        # A fault of ours keeps its traceback.
        if isinstance(error, ClausewiseError) or is_built_in(labeler_class):
            raise
        frame = traceback.extract_tb(error.__traceback__)[-1]
        raise ClausewiseError(
            f"The labeller {labeler_class.__name__} raised {error!r}, at {frame.filename}:{frame.lineno}."
        ) from error
