"""Settles a limit by arithmetic, once a model agrees that the numbers are the ones that the condition means."""

import math
from collections.abc import Mapping, Sequence

from labeling.evidence.arithmetic.calculation import Calculation, Check, calculate
from labeling.evidence.finding import MOST_INFERRED, SURE, Amount, Claim, Finding
from labeling.records import Reading

_LIKELY = 0.5


def claim_calculations(scenario: str, claim: Claim) -> list[Calculation]:
    """Return the ways in which a scenario's values may answer a condition's question."""
    return calculate(claim.question, scenario, quote=claim.quote, negated=claim.negated)


def by_numbers(calculations: Sequence[Calculation], asserted: Mapping[Check, float]) -> Finding:
    """Return what the calculations say, given the probability that each check holds. One not given does not.

    It is open unless one of them is sure, and no other likely one disagrees.
    """
    likely = _likely(calculations, asserted)
    if not likely:
        return Finding(reading=Reading.NOT_UNDERSTOOD)
    best = max(likely, key=likely.__getitem__)
    if best.answer is None or likely[best] < SURE or any(other.answer != best.answer for other in likely):
        return Finding(reading=Reading.NUMBERS_IN_DOUBT)
    return Finding(likely[best], 0, best.words, Reading.NUMBERS).reversed_if(not best.answer)


def amount_by_numbers(calculations: Sequence[Calculation], asserted: Mapping[Check, float]) -> Amount | None:
    """As `by_numbers`, but return the value itself, whatever the limit."""
    likely = _likely(calculations, asserted)
    best = max(likely, key=likely.__getitem__, default=None)
    if not (best and best.extent) or likely[best] < SURE or any(other.extent != best.extent for other in likely):
        return None
    return Amount(best.extent, best.words, likely[best])


def _likely(calculations: Sequence[Calculation], asserted: Mapping[Check, float]) -> dict[Calculation, float]:
    probabilities = {c: MOST_INFERRED * math.prod(asserted.get(check, 0) for check in c.checks) for c in calculations}
    return {calculation: probability for calculation, probability in probabilities.items() if probability >= _LIKELY}
