"""The whole labelling pipeline on records in memory."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from labeling.alignment import Alignment
from labeling.dialogues import Dialogues
from labeling.entailment import Source, label_utterance
from labeling.labelers import CombinedLabeler, EditDistanceLabeler, Labeler
from labeling.records import Turn, Utterance
from labeling.rule import Rule
from labeling.words import Rarity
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


def label(
    utterances: Iterable[Utterance],
    segmenter: Callable[[str], Sequence[Unit]] = segment,
    labeler: Labeler | None = None,
) -> list[Labelled]:
    """The labels that `BuildLabels` would store. By default, the `rules` segmenter and the combined labeller."""
    records = [u._replace(history=_turns(u.history), evidence=u.evidence and _turns(u.evidence)) for u in utterances]
    labeler = labeler or CombinedLabeler(Rarity.fit({u.rule_text for u in records if u.split == "train"}))
    dialogues: dict[str, Dialogues] = defaultdict(Dialogues)
    for utterance in records:
        dialogues[utterance.rule_text].add(utterance)
    rules = {text: Rule(text, segmenter(text)) for text in dialogues}
    aligned = {text: dialogues[text].align(rule, labeler, {}) for text, rule in rules.items()}
    logic = {text: dialogues[text].logic(aligned[text]) for text in rules}

    def labelled(u: Utterance) -> Labelled:
        units, alignments = rules[u.rule_text].units, aligned[u.rule_text]
        utterance_label = label_utterance(u, len(units), alignments, paper=isinstance(labeler, EditDistanceLabeler))
        logical_type = logic[u.rule_text][u.split, u.tree_id or u.question].logical_type
        return Labelled(
            u,
            units,
            utterance_label.entailment,
            utterance_label.sources,
            utterance_label.span,
            logical_type,
            alignments,
        )

    return [labelled(utterance) for utterance in records]


def _turns(pairs: Iterable[tuple[str, bool]]) -> tuple[Turn, ...]:
    return tuple(Turn(*pair) for pair in pairs)
