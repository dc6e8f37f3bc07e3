"""Reads the replies that plain words and numbers cannot account for, with a model."""

from collections.abc import Sequence

from labeling.evidence.arithmetic.calculation import Calculation, Check, calculate
from labeling.evidence.finding import Finding
from labeling.evidence.judge import Judge, Statement
from labeling.evidence.numbers import by_numbers
from labeling.evidence.replies.reading import asserted_part
from labeling.quantities import find_quantities
from labeling.records import Reading, Reply
from segmenter.english.questions import yes_and_no

SURE = 0.75
_STANDS = 0.9
"""A plain yes or no stands if the whole reply is this likely to mean it."""


def judged_replies(replies: Sequence[Reply], judge: Judge) -> list[Finding]:
    """Return a finding for each reply, as `read_without_model` left it. The model reads them all in batches."""
    calculations = [reply_calculations(reply) for reply in replies]
    checks = [
        {check: value_statement(reply, check) for calculation in found for check in calculation.checks}
        for reply, found in zip(replies, calculations, strict=True)
    ]
    # The model cannot compare numbers, so where they bear on the question it gives no answer of its own.
    wholes = [
        [reply_statement(reply)] if reply.answer is not None or not found else []
        for reply, found in zip(replies, calculations, strict=True)
    ]
    judge.findings([s for values, whole in zip(checks, wholes, strict=True) for s in (*values.values(), *whole)])
    findings = []
    for reply, found, values, whole in zip(replies, calculations, checks, wholes, strict=True):
        asserted = {check: judge.findings([statement])[0].true for check, statement in values.items()}
        finding = _finding(reply, by_numbers(found, asserted), *judge.findings(whole))
        findings.append(finding._replace(words=reply.text))
    return findings


def reply_calculations(reply: Reply) -> list[Calculation]:
    """Return the ways in which a reply's values may answer its question."""
    return calculate(reply.question, asserted_part(reply.text), is_reply=True)


def reply_statement(reply: Reply) -> Statement:
    """Return a whole reply as the judge reads it."""
    cues = {
        "says_yes": float(reply.answer is True),
        "says_no": float(reply.answer is False),
        "has_limit": float(bool(find_quantities(reply.question))),
    }
    return Statement("reply", _exchange(reply.question, reply.text), yes_and_no(reply.question)[0], cues)


def value_statement(reply: Reply, check: Check) -> Statement:
    """Return a check on one of a reply's values as the judge reads it."""
    return Statement("value", _exchange(reply.question, check[0]), check[1], {"is_reply": 1.0})


def _exchange(question: str, words: str) -> str:
    """A reply such as "my son does" means nothing without its question."""
    return f'"{question}" "{words}"'


def _finding(reply: Reply, numbers: Finding, whole: Finding | None = None) -> Finding:
    if whole is None or (numbers.holds is not None and numbers.holds == reply.answer):
        return numbers
    if reply.answer is None:
        return whole if max(whole.true, whole.false) >= SURE else Finding(reading=Reading.NOT_UNDERSTOOD)
    stands = numbers.holds is None and (whole.true if reply.answer else whole.false) >= _STANDS
    return whole if stands else Finding(reading=Reading.SAYS_BOTH)
