"""From a dialogue's answers to each unit's entailment label."""

from collections.abc import Mapping
from typing import NamedTuple

from labeling.alignment import Alignment
from labeling.records import Utterance
from segmenter.units import Span


class Source(NamedTuple):
    """An answer that bears on a unit."""

    unit_index: int
    origin: str
    """`history` or `evidence`."""
    turn: int
    answer: bool
    """The person's answer, before any negation."""


class Label(NamedTuple):
    """What one utterance's answers say about the units of its rule text."""

    entailment: list[str | None]
    """By unit, one of `STATES`; None where it is unknown."""
    sources: list[Source]
    span: Span | None
    """What an inquiry asks about."""
    has_conflict: bool
    """Whether one answer makes a unit true and another makes it false."""


def label_utterance(
    utterance: Utterance, unit_count: int, alignments: Mapping[str, Alignment], paper: bool = False
) -> Label:
    """The truth of each unit as written. With `paper`, DISCERN's simpler rule, in which any Yes is entailment."""
    sources: list[Source] = []
    truths: dict[int, set[bool]] = {}
    asked = set()
    for origin, turns in (("evidence", utterance.evidence or ()), ("history", utterance.history)):
        for number, (question, answer) in enumerate(turns):
            if paper and question in asked:
                continue
            asked.add(question)
            alignment = alignments[question]
            for index in alignment.unit_indices:
                sources.append(Source(index, origin, number, answer))
                truths.setdefault(index, set()).add(answer != bool(alignment.negated))
    # Without evidence, nobody knows which open units the scenario settles.
    is_unknown = not paper and utterance.evidence is None and bool(utterance.scenario)
    entailment: list[str | None] = [None if is_unknown else "neutral"] * unit_count
    for index, unit_truths in truths.items():
        is_conflict = len(unit_truths) > 1 and not paper
        entailment[index] = None if is_conflict else "entailment" if True in unit_truths else "contradiction"
    span = alignments[utterance.follow_up].span if utterance.follow_up else None
    return Label(entailment, sources, span, any(len(unit_truths) > 1 for unit_truths in truths.values()))
