"""Gathers what one rule text's dialogues show about each of their scenarios."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from labeling.alignment.records import Alignment
from labeling.records import Utterance
from labeling.rule import Rule
from labeling.rulebook.unit_tree import UnitTree
from labeling.scenario.claims import UnitClaim


class Moment(NamedTuple):
    """A point in a dialogue, in terms of units."""

    question: str
    truths: frozenset[tuple[int, bool]]
    """What the turns so far have made of units, by index."""
    verdict: bool | None
    asked: int | None
    """The unit that the agent asked about, in place of a verdict."""


@dataclass
class ScenarioCase:
    """One scenario, with all that the votes on it may read."""

    rule: Rule
    scenario: str
    moments: set[Moment]
    """Where the dialogues that have this scenario have been."""
    precedents: set[Moment]
    """Where those with no scenario have been."""
    trees: Mapping[str, UnitTree]
    """The wording's logic, by the person's question."""
    claims: Mapping[int, UnitClaim]
    """By index, the units that some dialogue asks about, or that the wording makes conditions."""
    utterances: int


@dataclass
class ScenarioCases:
    """Takes in the utterances of one split about one `rule`. `alignments` is by question."""

    rule: Rule
    alignments: Mapping[str, Alignment]
    _moments: dict[str, set[Moment]] = field(default_factory=lambda: defaultdict(set))
    _scenarios: Counter[str] = field(default_factory=Counter)
    _questions: Counter[str] = field(default_factory=Counter)

    def add(self, utterance: Utterance) -> None:
        """Note where its dialogue stood, and what was asked."""
        turns = [(self.alignments[question], answer) for question, answer in utterance.history]
        asked = self.alignments[utterance.follow_up] if utterance.follow_up else None
        self._questions.update(alignment.question for alignment, _ in turns)
        self._questions.update([asked.question] if asked else [])
        if utterance.needs_scenario_labels:
            self._scenarios[utterance.scenario] += 1
        elif utterance.scenario:
            return
        if utterance.decision != "irrelevant":
            truths = {(i, t) for a, answer in turns if (t := a.truth(answer)) is not None for i in a.unit_indices}
            # A verdict that may rest on a turn that reached no unit shows nothing of the scenario.
            is_verdict = utterance.decision in ("yes", "no") and all(a.span for a, _ in turns[-1:])
            verdict = utterance.decision == "yes" if is_verdict else None
            moment = Moment(utterance.question, frozenset(truths), verdict, asked.unit_index if asked else None)
            self._moments[utterance.scenario].add(moment)

    def cases(self) -> list[ScenarioCase]:
        """Return a case for each scenario that has no evidence, in order."""
        asked = sorted({moment.question for scenario in self._scenarios for moment in self._moments[scenario]})
        trees = {question: UnitTree.read(self.rule, question) for question in asked}
        claims = {i: UnitClaim.worded(self.rule, tree, i) for tree in trees.values() for i in tree.units}
        # An agent's own question reads better than one from patterns. The commonest is taken.
        for question in sorted(self._questions, key=lambda question: (self._questions[question], question)):
            alignment = self.alignments[question]
            for index in alignment.unit_indices:
                if index == alignment.unit_index and alignment.known_relation == "same":
                    claims[index] = UnitClaim.asked(self.rule, alignment)
                elif index not in claims:
                    claims[index] = UnitClaim.worded(self.rule, UnitTree(None, 0.0), index)
        claims = dict(sorted(claims.items()))
        return [
            ScenarioCase(self.rule, scenario, self._moments[scenario], self._moments[""], trees, claims, count)
            for scenario, count in sorted(self._scenarios.items())
        ]


def scenario_cases(
    utterances: Iterable[Utterance], rules: Mapping[str, Rule], aligned: Mapping[str, Mapping[str, Alignment]]
) -> dict[tuple[str, str, str], ScenarioCase]:
    """Return the cases by (rule text, split, scenario). `rules` and `aligned` are by rule text."""
    gathered: dict[tuple[str, str], ScenarioCases] = {}
    for utterance in utterances:
        text = utterance.rule_text
        gathered.setdefault((text, utterance.split), ScenarioCases(rules[text], aligned[text])).add(utterance)
    return {(*key, case.scenario): case for key, of_rule in gathered.items() for case in of_rule.cases()}
