"""Gathers the follow-up questions about one rule text, and aligns them together."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from labeling.alignment.labelers.base import Labeler
from labeling.alignment.records import Alignment, Correction
from labeling.dialogue.trees import Ending, logical_type, tree_logic
from labeling.records import Utterance
from labeling.rule import Rule
from labeling.rulebook.logic import Logic


@dataclass
class _Tree:
    questions: set[str] = field(default_factory=set)
    paths: set[tuple[str, ...]] = field(default_factory=set)
    endings: set[Ending] = field(default_factory=set)


class Dialogues:
    """The distinct questions and paths in one rule text's utterances.

    A path is the questions of one dialogue, in the order asked. Repeats take no more memory.
    """

    def __init__(self) -> None:
        self.touched: Counter[str] = Counter()
        """In how many utterances each question occurs."""
        self._trees: dict[tuple[str, str], _Tree] = {}

    def add(self, utterance: Utterance) -> None:
        """Take in the questions of an utterance's history, evidence and follow-up."""
        key = utterance.split, utterance.tree_id or utterance.question
        tree = self._trees.get(key) or self._trees.setdefault(key, _Tree())
        path = [turn.question for turn in utterance.history]
        if utterance.follow_up:
            path.append(utterance.follow_up)
        questions = {*path, *(turn.question for turn in utterance.evidence or ())}
        for question in questions:
            self.touched[question] += 1
        tree.questions |= questions
        tree.paths.add(tuple(path))
        if not utterance.scenario and utterance.decision in ("yes", "no"):
            tree.endings.add((tuple(utterance.history), utterance.decision == "yes"))

    @property
    def questions(self) -> list[str]:
        """The distinct questions, sorted."""
        return sorted(self.touched)

    @property
    def paths(self) -> list[tuple[str, ...]]:
        """The distinct paths, sorted."""
        return sorted({path for tree in self._trees.values() for path in tree.paths})

    def align(self, rule: Rule, labeler: Labeler, corrections: Mapping[str, Correction]) -> dict[str, Alignment]:
        """Return each question's alignment, by question.

        A question's neighbours can move it, so train's questions are aligned first, alone, then dev's, then test's.
        Adding dev data therefore changes no training label.
        """
        alignments: dict[str, Alignment] = {}
        for splits in (("train",), ("train", "dev"), ("train", "dev", "test")):
            trees = [tree for (split, _), tree in self._trees.items() if split in splits]
            questions = sorted({question for tree in trees for question in tree.questions})
            if len(questions) > len(alignments):
                paths = sorted({path for tree in trees for path in tree.paths})
                alignments = labeler.align(rule, questions, paths, corrections) | alignments
        return dict(sorted(alignments.items()))

    def logic(self, alignments: Mapping[str, Alignment]) -> dict[tuple[str, str], tuple[str | None, Logic]]:
        """Return each dialogue tree's logic, by (split, tree id), given the result of `align`."""
        trees = sorted(self._trees.items())
        return {
            key: (logical_type(tree.endings), tree_logic(tree.questions, list(tree.endings), alignments))
            for key, tree in trees
        }
