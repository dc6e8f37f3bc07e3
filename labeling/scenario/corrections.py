"""A person's word on what a scenario says of a condition."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from labeling.alignment.records import main_unit
from labeling.quotes import find_quote, loosely
from labeling.rule import Rule
from labeling.scenario.records import ScenarioLabel
from segmenter.units import rule_id


class ScenarioCorrection(NamedTuple):
    """It names words and not units, so it holds under any segmenter."""

    rule_id: str
    """If it is empty, the correction holds for every rule text that has the condition."""
    scenario: str
    condition: str
    state: str | None
    """One of `STATES`. None withdraws the earlier corrections."""
    checked_at: str | None = None


class ScenarioCorrections:
    """Applies corrections, and keeps count of those that decided a label."""

    def __init__(self, corrections: Iterable[ScenarioCorrection]) -> None:
        self.applied: set[ScenarioCorrection] = set()
        self._by_scenario = defaultdict(list)
        # Of those that reach one unit, the latest is applied last, and so wins. Then one that names its rule text.
        for correction in sorted(corrections, key=lambda c: (c.checked_at or "", bool(c.rule_id))):
            self._by_scenario[loosely(correction.scenario)].append(correction)

    def apply(self, rule: Rule, scenario: str, labels: Sequence[ScenarioLabel]) -> list[ScenarioLabel]:
        """Return the labels of the rule's units, with those overruled that a person has set."""
        corrected = list(labels)
        holding: dict[int, ScenarioCorrection] = {}
        for correction in self._by_scenario.get(loosely(scenario), ()):
            if correction.rule_id in ("", rule_id(rule.text)):
                holding |= dict.fromkeys(_units_of(rule, correction.condition), correction)
        self.applied.update(holding.values())
        for index, correction in holding.items():
            if correction.state:
                corrected[index] = labels[index]._replace(state=correction.state, corrected=True)
        return corrected


def _units_of(rule: Rule, condition: str) -> list[int]:
    """The units that are these words, or else the one that holds them, if they stand just once."""
    whole = [i for i, unit in enumerate(rule.units) if loosely(rule.text[unit.start : unit.end]) == loosely(condition)]
    holders = [main_unit(rule, span) for span in find_quote(rule.text, condition)]
    return whole or [index for index in holders if index is not None and len(holders) == 1]
