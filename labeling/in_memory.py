"""The whole labelling pipeline on records in memory."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from labeling.alignment.dialogues import Dialogues
from labeling.alignment.functions.user import LabelingFunction
from labeling.alignment.labelers.base import Labeler, TrainingData
from labeling.alignment.labelers.combined import CombinedLabeler
from labeling.alignment.labelers.semantic import evidence_reader_of
from labeling.alignment.records import Alignment
from labeling.dialogue.entailment import Source, label_utterance
from labeling.records import Turn, Utterance
from labeling.rule import Rule
from labeling.scenario.cases import scenario_cases
from labeling.scenario.labeler import ScenarioLabeler
from labeling.scenario.records import ScenarioLabel
from segmenter.cutting import segment
from segmenter.units import Span, Unit


class Labelled(NamedTuple):
    """An utterance with its labels. The fields mean what the columns of `labels/` do."""

    utterance: Utterance
    units: Sequence[Unit]
    entailment: list[str | None]
    sources: list[Source]
    span: Span | None
    logical_type: str | None
    alignments: dict[str, Alignment]
    """Every question about this rule text."""
    scenario_labels: Sequence[ScenarioLabel] = ()
    """By unit, where the utterance has a scenario and no evidence."""


def label(
    utterances: Iterable[Utterance],
    segmenter: Callable[[str], Sequence[Unit]] = segment,
    labeler: Labeler | None = None,
    scenario_functions: Sequence[LabelingFunction] = (),
) -> list[Labelled]:
    """Return the labels that `BuildLabels` would store, one for each utterance, in order.

    `segmenter` cuts a rule text into units, by default as `--segmenter rules` does. A `labeler` that you pass is used
    as it is, so fit it first if it learns. The default is the combined one, fitted on the train utterances.
    `scenario_functions` are your labeling functions about scenarios.
    """
    records = [u._replace(history=_turns(u.history), evidence=u.evidence and _turns(u.evidence)) for u in utterances]
    labeler = labeler or CombinedLabeler().fit(
        TrainingData(lambda: {u.rule_text for u in records if u.split == "train"})
    )
    dialogues: dict[str, Dialogues] = defaultdict(Dialogues)
    for utterance in records:
        dialogues[utterance.rule_text].add(utterance)
    rules = {text: Rule(text, segmenter(text)) for text in dialogues}
    labeler.prepare([(rule, dialogues[text].questions) for text, rule in rules.items()])
    aligned = {text: dialogues[text].align(rule, labeler, {}) for text, rule in rules.items()}
    logic = {text: dialogues[text].logic(aligned[text]) for text in rules}
    cases = {} if labeler.entailment_rule == "paper" else scenario_cases(records, rules, aligned)
    scenario_labeler = ScenarioLabeler(evidence_reader_of(labeler), scenario_functions)
    told = dict(zip(cases, scenario_labeler.label(list(cases.values())), strict=True))

    def labelled(u: Utterance) -> Labelled:
        units, alignments = rules[u.rule_text].units, aligned[u.rule_text]
        scenario = told.get((u.rule_text, u.split, u.scenario), []) if u.needs_scenario_labels else []
        states = [unit.state for unit in scenario]
        utterance_label = label_utterance(u, len(units), alignments, labeler.entailment_rule, states)
        logical_type, _ = logic[u.rule_text][u.split, u.tree_id or u.question]
        return Labelled(
            u,
            units,
            utterance_label.entailment,
            utterance_label.sources,
            utterance_label.span,
            logical_type,
            alignments,
            scenario,
        )

    return [labelled(utterance) for utterance in records]


def _turns(pairs: Iterable[tuple[str, bool]]) -> tuple[Turn, ...]:
    return tuple(Turn(*pair) for pair in pairs)
