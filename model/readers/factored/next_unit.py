"""What tells which unit to ask about next."""

from labeling.rulebook.logic import still_open
from model.readers.factored.dialogue_state import DialogueState

_ASKED_IN_ORDER = 0.7
"""How surely an open condition is asked before those that follow it in the text."""
_PASSED_OVER = 0.3
"""How much less likely a unit is to be asked about once the dialogue has gone past it."""


def in_text_order(state: DialogueState) -> dict[int, float]:
    """Return each open unit's probability of being next, if conditions are mostly asked as the text lists them."""
    nothing_asked_yet, probabilities = 1.0, {}
    furthest = max((index for turn in state.history for index in turn.alignment.unit_indices), default=-1)
    for index, needs_asking in state.still_to_ask().items():
        needs_asking *= _PASSED_OVER if index < furthest else 1.0
        probabilities[index] = nothing_asked_yet * needs_asking
        nothing_asked_yet *= 1 - _ASKED_IN_ORDER * needs_asking
    return probabilities


def next_unit_features(state: DialogueState) -> list[dict[str, float]]:
    """Return a row for each unit: whether it is an open condition that can still change the answer, and its place."""
    cues, to_ask, in_order = state.cues, state.still_to_ask(), in_text_order(state)
    chances = state.chances
    known = {str(index): true > false for index, (true, false) in chances.items() if true + false > 0.5}
    can_matter = [int(index) for index in still_open(cues.tree.logic, known)] if cues.tree.logic else []
    answered = [index for turn in state.history for index in turn.alignment.unit_indices]
    last = answered[-1] if answered else None
    best_in_order, best_to_ask = max(in_order.values(), default=0.0), max(to_ask.values(), default=0.0)
    rows, open_before = [], 0.0
    for index, unit in enumerate(cues.rule.units):
        own = cues.of_units[index]
        rows.append(
            {
                **{name: own[name] for name in ("is_title", "is_bullet", "is_outcome", "in_tree", "words", "share")},
                "condition": state.logic.conditions[index],
                "is_answered": index in answered,
                "to_ask": to_ask.get(index, 0.0),
                "to_ask_behind_best": best_to_ask - to_ask.get(index, 0.0),
                "in_order": in_order.get(index, 0.0),
                "in_order_behind_best": best_in_order - in_order.get(index, 0.0),
                "open_before": open_before,
                "neutral": state.finding(index).open,
                "settled_just_before": sum(chances.get(index - 1, (0, 0))),
                "settled_later": max((sum(pair) for i, pair in chances.items() if i > index), default=0.0),
                "can_matter": index in can_matter,
                "place_among_those_that_matter": can_matter.index(index) if index in can_matter else 9,
                "after_last_turn": -9 if last is None else index - last,
                "same_sentence": last is not None and cues.rule.units[last].sentence_index == unit.sentence_index,
                "same_kind": last is not None and cues.rule.units[last].kind == unit.kind,
                "turns": len(state.history),
            }
        )
        open_before += to_ask.get(index, 0.0)
    return rows
