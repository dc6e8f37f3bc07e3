"""Units that set a numeric limit. The scenario model cannot tell whose number it reads, so the shared reader does."""

from collections.abc import Iterable, Sequence

from labeling.evidence.reader import EvidenceReader
from labeling.quantities import find_quantities
from labeling.scenario.claims import UnitClaim
from model.readers.factored.cues import Cues
from model.readers.factored.dialogue_state import DialogueState


def with_limits(evidence: EvidenceReader, told: Sequence[tuple[DialogueState, str]]) -> list[DialogueState]:
    """Return each state of these (state, scenario), with the evidence reader's findings for its limits."""
    limits = [limit_claims(evidence, scenario, state.cues, state.findings) for state, scenario in told]
    cases = [
        (scenario, [unit.claim for unit in units.values()]) for (_, scenario), units in zip(told, limits, strict=True)
    ]
    states = []
    for (state, _), units, found in zip(told, limits, evidence.scenarios(cases), strict=True):
        findings = {index: unit.of_unit(finding) for (index, unit), finding in zip(units.items(), found, strict=True)}
        states.append(state._replace(findings={**state.findings, **findings}))
    return states


def limit_claims(evidence: EvidenceReader, scenario: str, cues: Cues, units: Iterable[int]) -> dict[int, UnitClaim]:
    """Return those of the `units` that the evidence reader reads. With no models, it needs a scenario with a number."""
    if not (evidence.has_models or find_quantities(scenario)):
        return {}
    with_numbers = (index for index in units if find_quantities(cues.rule.text, *cues.rule.units[index][:2]))
    claims = {index: UnitClaim.worded(cues.rule, cues.tree, index) for index in with_numbers}
    return {
        index: unit
        for index, unit in claims.items()
        if any(found.range.low < found.range.high for found in find_quantities(unit.claim.quote))
    }
