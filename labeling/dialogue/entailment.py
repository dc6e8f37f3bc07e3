"""From a dialogue's answers to each unit's entailment label."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from labeling.alignment.records import Alignment
from labeling.records import Utterance
from segmenter.units import Span

EntailmentRule = Literal["as-written", "paper"]
"""How answers become labels: see `label_utterance`. Each labeller names its rule in `entailment_rule`."""


class Source(NamedTuple):
    """An answer that settles a unit."""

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
    utterance: Utterance, unit_count: int, alignments: Mapping[str, Alignment], entailment_rule: EntailmentRule
) -> Label:
    """Label each of a rule text's units from an utterance's answers. `alignments` is by question.

    `as-written` gives the truth of the unit as it stands: Yes to "Are you a student?" contradicts "you are not a
    student". A unit is unknown (None) if answers conflict on it, or if it is open and a scenario has no evidence.
    An answer that settles nothing, such as No to a stronger question, is no source and conflicts with none.

    `paper` is DISCERN's simpler rule. Where answers conflict, entailment wins; a repeated question keeps its first
    answer; and no unit is unknown. Its labellers read no polarity or relation, so only a correction gives those.
    """
    follows_paper = entailment_rule == "paper"
    sources: list[Source] = []
    truths: dict[int, set[bool]] = {}
    asked = set()
    for origin, turns in (("evidence", utterance.evidence or ()), ("history", utterance.history)):
        for number, (question, answer) in enumerate(turns):
            if follows_paper and question in asked:
                continue
            asked.add(question)
            alignment = alignments[question]
            if (truth := alignment.truth(answer)) is None:
                continue
            for index in alignment.unit_indices:
                sources.append(Source(index, origin, number, answer))
                truths.setdefault(index, set()).add(truth)
    # Without evidence, nobody knows which open units the scenario settles.
    is_unknown = not follows_paper and utterance.evidence is None and bool(utterance.scenario)
    entailment: list[str | None] = [None if is_unknown else "neutral"] * unit_count
    for index, unit_truths in truths.items():
        is_conflict = len(unit_truths) > 1 and not follows_paper
        entailment[index] = None if is_conflict else "entailment" if True in unit_truths else "contradiction"
    span = alignments[utterance.follow_up].span if utterance.follow_up else None
    return Label(entailment, sources, span, any(len(unit_truths) > 1 for unit_truths in truths.values()))
