"""All that is known at one point in a dialogue, and its summary for the combiner."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from model.factored.cues import Cues
from model.factored.logic import LogicBelief
from model.history import Answered

NEUTRAL = (0.0, 0.0, 1.0)


class Situation(NamedTuple):
    cues: Cues
    logic: LogicBelief
    history: Sequence[Answered]
    readings: Mapping[int, Sequence[float]]
    """What the scenario says of each unit that the history leaves open: entailment, contradiction or neutral."""

    @property
    def open_units(self) -> list[int]:
        closed = {index for turn in self.history for index in turn.alignment.unit_indices}
        return [index for index in range(len(self.logic.conditions)) if index not in closed]

    def still_to_ask(self) -> dict[int, float]:
        """For each open unit, the probability that it is a condition which the scenario does not settle."""
        return {i: self.logic.conditions[i] * self.readings.get(i, NEUTRAL)[2] for i in self.open_units}


def features(situation: Situation) -> dict[str, float]:
    cues, logic, history, readings = situation
    single, every, either, mixed = logic.combinations
    truths = [turn.truth for turn in history]
    waiting = situation.still_to_ask()
    met, failed = ([logic.conditions[i] * readings.get(i, NEUTRAL)[state] for i in waiting] for state in (0, 1))
    some_met = 1.0 if any(truths) else _at_least_one(met)
    some_failed = 1.0 if not all(truths) else _at_least_one(failed)
    some_open = _at_least_one(list(waiting.values()))
    # What the rule would give if it needed all its conditions, or any one, and the beliefs were independent.
    needs_any = (either + mixed / 2 + single / 2) / (single + every + either + mixed)
    holds = needs_any * some_met + (1 - needs_any) * some_met * (1 - some_failed) * (1 - some_open)
    fails = (1 - needs_any) * some_failed + needs_any * some_failed * (1 - some_met) * (1 - some_open)
    answered = [index for turn in history for index in turn.alignment.unit_indices]
    sentences = {cues.rule.units[index].sentence_index for index in answered}
    bullets = [waiting[index] for index in cues.bullets if index in waiting]
    toward_yes = 2 * logic.yes - 1
    return {
        **cues.of_relevance,
        "single": single,
        "all": every,
        "any": either,
        "mixed": mixed,
        "needs_any": either / (either + every),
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
        "scenario_entails": max((reading[0] for reading in readings.values()), default=0.0),
        "scenario_contradicts": max((reading[1] for reading in readings.values()), default=0.0),
        "some_open": some_open,
        "open_sum": sum(waiting.values()),
        "open_most": max(waiting.values(), default=0.0),
        "open_least_bullet": min(bullets, default=-1.0),
        "open_bullets": sum(bullets),
        "open_later": sum(p for index, p in waiting.items() if index > max(answered, default=-1)),
        "open_nearby": sum(p for index, p in waiting.items() if cues.rule.units[index].sentence_index in sentences),
        "bullets": len(cues.bullets),
        "answered_bullets": len(set(answered) & set(cues.bullets)),
        "least_expected_turn": min((logic.conditions[index] for index in answered), default=-1.0),
        "conditions": sum(logic.conditions),
    }


def _at_least_one(probabilities: Sequence[float]) -> float:
    return 1 - math.prod(1 - probability for probability in probabilities)
