"""All that is known at one point in a dialogue, and its summary for the combiner."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from labeling.evidence.finding import Finding
from labeling.rulebook.logic import Chances
from model.history import AlignedTurn
from model.readers.factored.cues import Cues
from model.readers.factored.logic import LogicProbabilities


class DialogueState(NamedTuple):
    """What the factored reader knows of one utterance before it decides."""

    cues: Cues
    logic: LogicProbabilities
    history: Sequence[AlignedTurn]
    """Only the turns that settle a unit."""
    findings: Mapping[int, Finding]
    """For each of the `units_to_read`, what the scenario says of it."""

    def finding(self, index: int) -> Finding:
        """Return what the scenario says of a unit. One that was not read is open."""
        return self.findings.get(index, Finding())

    @property
    def open_units(self) -> list[int]:
        """The indices of the units that no turn of the history has answered."""
        closed = {index for turn in self.history for index in turn.alignment.unit_indices}
        return [index for index in range(len(self.logic.conditions)) if index not in closed]

    def units_to_read(self, least_condition: float) -> list[int]:
        """The open units that are worth reading the scenario against: those that may be conditions."""
        in_tree = self.cues.tree.units
        return [i for i in self.open_units if i in in_tree or self.logic.conditions[i] >= least_condition]

    @property
    def chances(self) -> dict[int, Chances]:
        """By unit, how surely the history or the scenario has shown it to be true, and false."""
        told = {index: (finding.true, finding.false) for index, finding in self.findings.items()}
        return told | {i: _chances(t) for t in self.history for i in t.alignment.unit_indices}

    def still_to_ask(self) -> dict[int, float]:
        """Return, for each open unit, the probability that it is a condition which the scenario does not settle."""
        return {i: self.logic.conditions[i] * self.finding(i).open for i in self.open_units}


def decision_features(state: DialogueState) -> dict[str, float]:
    """Return the features that the decision classifier reads. Their names are stored with its trees."""
    cues, logic, history, findings = state
    single, all_needed, any_enough, mixed = logic.combinations
    truths = [bool(turn.truth) for turn in history]
    to_ask = state.still_to_ask()
    met = [logic.conditions[i] * state.finding(i).true for i in to_ask]
    failed = [logic.conditions[i] * state.finding(i).false for i in to_ask]
    some_met = 1.0 if any(truths) else _at_least_one(met)
    some_failed = 1.0 if not all(truths) else _at_least_one(failed)
    some_open = _at_least_one(list(to_ask.values()))
    # What the rule would give if it needed all its conditions, or any one, and the probabilities were independent.
    needs_any = (any_enough + mixed / 2 + single / 2) / (single + all_needed + any_enough + mixed)
    holds = needs_any * some_met + (1 - needs_any) * some_met * (1 - some_failed) * (1 - some_open)
    fails = (1 - needs_any) * some_failed + needs_any * some_failed * (1 - some_met) * (1 - some_open)
    answered = [index for turn in history for index in turn.alignment.unit_indices]
    sentences = {cues.rule.units[index].sentence_index for index in answered}
    bullets = [to_ask[index] for index in cues.bullets if index in to_ask]
    toward_yes = 2 * logic.yes - 1
    return {
        **cues.of_relevance,
        **_tree_features(state),
        "single": single,
        "all": all_needed,
        "any": any_enough,
        "mixed": mixed,
        "needs_any": any_enough / (any_enough + all_needed),
        "outcome_yes": logic.yes,
        "rule_says_yes": holds * logic.yes + fails * (1 - logic.yes),
        "rule_says_no": holds * (1 - logic.yes) + fails * logic.yes,
        "rule_says_ask": 1 - holds - fails,
        "turns": len(history),
        "true_turns": sum(truths),
        "false_turns": len(truths) - sum(truths),
        "yes_turns": sum(turn.answer for turn in history),
        "no_turns": sum(not turn.answer for turn in history),
        "last_turn": (2 * truths[-1] - 1) * toward_yes if truths else 0.0,
        "last_truth": 2 * truths[-1] - 1 if truths else 0.0,
        "some_met": some_met,
        "some_failed": some_failed,
        "leaning": (some_met - some_failed) * toward_yes,
        "scenario_met": max(met, default=0.0),
        "scenario_failed": max(failed, default=0.0),
        "scenario_met_sum": sum(met),
        "scenario_failed_sum": sum(failed),
        "scenario_leaning": (max(met, default=0.0) - max(failed, default=0.0)) * toward_yes,
        "scenario_entails": max((finding.true for finding in findings.values()), default=0.0),
        "scenario_contradicts": max((finding.false for finding in findings.values()), default=0.0),
        "some_open": some_open,
        "open_sum": sum(to_ask.values()),
        "open_most": max(to_ask.values(), default=0.0),
        "open_least_bullet": min(bullets, default=-1.0),
        "open_bullets": sum(bullets),
        "open_later": sum(p for index, p in to_ask.items() if index > max(answered, default=-1)),
        "open_nearby": sum(p for index, p in to_ask.items() if cues.rule.units[index].sentence_index in sentences),
        "bullets": len(cues.bullets),
        "answered_bullets": len(set(answered) & set(cues.bullets)),
        "least_expected_turn": min((logic.conditions[index] for index in answered), default=-1.0),
        "conditions": sum(logic.conditions),
    }


def _tree_features(state: DialogueState) -> dict[str, float]:
    """What the wording's own tree makes of the dialogue, and how well the dialogue fits that tree."""
    tree, decided_early = state.cues.tree, 0.0
    known: dict[int, Chances] = {}
    for turn in state.history:
        decided_early = max(decided_early, math.fsum(tree.chances(known)))
        known |= dict.fromkeys(turn.alignment.unit_indices, _chances(turn))
    yes_by_turns, no_by_turns = tree.chances(known)
    chances = state.chances
    yes, no = tree.chances(chances)
    # Were the last turn the one that settles the answer, which would that be?
    last = state.history[-1].alignment.unit_indices if state.history else ()
    halves = dict.fromkeys(tree.units, (0.5, 0.5))
    pull = tree.chances(halves | {index: known[index] for index in last})[0] - tree.chances(halves)[0]
    all_pull = tree.chances(halves | {i: (t + (1 - t - f) / 2, f + (1 - t - f) / 2) for i, (t, f) in chances.items()})
    return {
        **tree.shape,
        "tree_yes": yes,
        "tree_no": no,
        "tree_leaning": yes - no,
        "tree_decided": yes + no,
        "tree_by_turns": yes_by_turns - no_by_turns,
        "tree_last_pull": math.copysign(1, pull) if pull else 0.0,
        "tree_pull": all_pull[0] - tree.chances(halves)[0],
        "tree_decided_early": decided_early,
        "tree_open": sum(1 - sum(chances.get(index, (0, 0))) for index in tree.units),
        "turns_outside_tree": sum(tree.units.isdisjoint(turn.alignment.unit_indices) for turn in state.history),
    }


def _chances(turn: AlignedTurn) -> Chances:
    return float(turn.truth is True), float(turn.truth is False)


def _at_least_one(probabilities: Sequence[float]) -> float:
    return 1 - math.prod(1 - probability for probability in probabilities)
