"""Checks what a reader's `decide` returns, and brings its short forms to one form."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from clausewise.errors import ClausewiseError, shorten
from labeling.records import DECISIONS, STATES
from labeling.rulebook.logic import COMBINATIONS, Logic
from model.answers import Answer, UnitState, Verdict
from model.protocol import Case
from segmenter.units import Span

_ROUNDING = 1e-6


def checked_verdicts(reader_name: str, returned: Any, cases: Sequence[Case]) -> list[Verdict]:
    """Return a `Verdict` of plain Python values for each case, or raise `ClausewiseError` naming the first fault."""
    if not _is_list(returned):
        raise ClausewiseError(
            f"The reader {reader_name} returned {shorten(returned)} from decide. It should return a list, "
            "with a decision or a Verdict for each case."
        )
    results = list(returned)
    if len(results) != len(cases):
        raise ClausewiseError(
            f"The reader {reader_name} was given {len(cases)} cases and returned {len(results)} answers. "
            "decide should return one for each."
        )
    verdicts = []
    for result, case in zip(results, cases, strict=True):
        try:
            verdicts.append(_verdict(result, case))
        except ClausewiseError as fault:
            utterance = shorten(case.utterance.utterance_id or case.question)
            raise ClausewiseError(f"The reader {reader_name} gave a malformed answer to {utterance}: {fault}") from None
    return verdicts


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | set | Verdict)


def _fault(field: str, value: Any, expected: str) -> ClausewiseError:
    return ClausewiseError(f"{field} is {shorten(value)}, and should be {expected}.")


def _verdict(result: Any, case: Case) -> Verdict:
    if isinstance(result, str):
        result = Verdict(result)
    elif isinstance(result, Answer):
        result = Verdict(result.decision, result.probability, result.units, result.logic, result.follow_up, result.span)
    elif not isinstance(result, Verdict):
        raise _fault("it", result, f"a Verdict or one of {', '.join(DECISIONS)}")
    return Verdict(
        _choice("the decision", result.decision, DECISIONS),
        _probability("the probability", result.probability),
        _unit_states(result.units, case),
        None if result.logic is None else _logic(result.logic, case),
        None if result.follow_up is None else _follow_up(result.follow_up),
        None if result.span is None else _span("span", result.span, case),
        None if result.next_units is None else _next_units(result.next_units, case),
    )


def _choice(field: str, value: Any, choices: Sequence[str]) -> str:
    if not isinstance(value, str) or value.strip().lower() not in choices:
        raise _fault(field, value, f"one of {', '.join(choices)}")
    return value.strip().lower()


def _probability(field: str, value: Any) -> float:
    try:
        if not isinstance(value, str) and 0 <= float(value) <= 1 + _ROUNDING:
            return float(value)
    except (TypeError, ValueError):
        pass
    raise _fault(field, value, "a number from 0 to 1")


def _integers(values: Any) -> list[int] | None:
    try:
        return [operator.index(value) for value in values]
    except TypeError:
        return None


def _span(field: str, value: Any, case: Case) -> Span:
    offsets, length = _integers(value) or [], len(case.rule_text)
    if len(offsets) != 2 or not 0 <= offsets[0] < offsets[1] <= length:
        raise _fault(field, value, f"(start, end) within the rule text's {length} characters")
    return offsets[0], offsets[1]


def _unit_indices(field: str, value: Any, case: Case) -> list[int]:
    indices = _integers(value)
    if indices is None or not all(0 <= index < len(case.units) for index in indices):
        raise _fault(field, value, f"indices of the rule text's {len(case.units)} units")
    return indices


def _unit_states(value: Any, case: Case) -> list[UnitState]:
    states = list(value) if _is_list(value) else None
    if states is None or len(states) not in (0, len(case.units)):
        raise _fault("units", value, f"empty, or a state for each of the rule text's {len(case.units)} units")
    unit_states = []
    for index, (state, (start, end, *_)) in enumerate(zip(states, case.units, strict=False)):
        text = case.rule_text[start:end]
        given = state if isinstance(state, UnitState) else UnitState(start, end, text, state, 1.0)
        if _integers(given[:2]) != [start, end]:
            raise _fault(f"the (start, end) of unit {index}", given[:2], str((start, end)))
        for field, said in (("settled_by", given.settled_by), ("words", given.words)):
            if not isinstance(said, str | None):
                raise _fault(f"{field} of unit {index}", said, "text or None")
        label = _choice(f"the state of unit {index}", given.state, STATES)
        probability = _probability(f"the probability of unit {index}", given.probability)
        unit_states.append(UnitState(start, end, text, label, probability, given.settled_by, given.words))
    return unit_states


def _logic(value: Any, case: Case) -> Logic:
    if not isinstance(value, Logic):
        raise _fault("logic", value, "a Logic or None")
    return Logic(
        _unit_indices("logic.conditions", value.conditions, case),
        _choice("logic.combination", value.combination, COMBINATIONS),
        _choice("logic.outcome", value.outcome, ("yes", "no")),
    )


def _follow_up(value: Any) -> str:
    # In ShARC's form, a question that is only "Yes" would be scored as that decision.
    if not isinstance(value, str) or value.strip().lower() in ("", *DECISIONS):
        raise _fault("follow_up", value, "a question or None")
    return str(value)


def _next_units(value: Any, case: Case) -> dict[int, float]:
    if not isinstance(value, Mapping):
        raise _fault("next_units", value, "a dict from unit index to probability, or None")
    indices = _unit_indices("next_units", value, case)
    return {index: _probability(f"next_units[{index}]", value[index]) for index in indices}
