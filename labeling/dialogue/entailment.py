"""From a dialogue's answers to each unit's entailment label."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from labeling.alignment.records import Alignment
from labeling.records import STATES, Utterance
from segmenter.units import Span

EntailmentRule = Literal["as-written", "paper"]
"""How answers become labels: see `label_utterance`. Each labeller names its rule in `entailment_rule`."""


class Source(NamedTuple):
    """An answer, or a scenario, that settles a unit."""

    unit_index: int
    origin: str
    """`history`, `evidence`, or for a weak label, `scenario`."""
    turn: int | None
    """None for a scenario."""
    answer: bool
    """The person's answer, before any negation. For a scenario, it is the unit's truth."""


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
    utterance: Utterance,
    unit_count: int,
    alignments: Mapping[str, Alignment],
    entailment_rule: EntailmentRule,
    by_scenario: Sequence[str | None] = (),
) -> Label:
    """Label each of a rule text's units from an utterance's answers. `alignments` is by question.

    `as-written` gives the truth of the unit as it stands: Yes to "Are you a student?" contradicts "you are not a
    student". A unit is unknown (None) if answers conflict on it. An answer that settles nothing, such as No to a
    stronger question, is no source and conflicts with none. Where a scenario has no evidence, a unit that no answer
    settles has its state in `by_scenario`, and without that is unknown.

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
    entailment: list[str | None] = ["neutral"] * unit_count
    if utterance.needs_scenario_labels and not follows_paper:
        entailment = list(by_scenario) or [None] * unit_count
        told = {index: state == "entailment" for index, state in enumerate(entailment) if state in STATES[:2]}
        sources += [
            Source(i, "scenario", None, truth) for i, truth in told.items() if truths.get(i, {truth}) == {truth}
        ]
    for index, unit_truths in truths.items():
        is_conflict = len(unit_truths) > 1 and not follows_paper
        entailment[index] = None if is_conflict else "entailment" if True in unit_truths else "contradiction"
    span = alignments[utterance.follow_up].span if utterance.follow_up else None
    return Label(entailment, sources, span, any(len(unit_truths) > 1 for unit_truths in truths.values()))
