"""The rows of a corrections file that say what a scenario makes of a condition."""

from collections.abc import Iterable

from clausewise.errors import ClausewiseError, shorten
from labeling.quotes import loosely
from labeling.records import STATES
from labeling.scenario.corrections import ScenarioCorrection
from pipelines.formats import limits
from pipelines.formats.corrections import WITHDRAWN, checked_time, iso_time
from pipelines.formats.rows import Row, required_text, text_field, truth_of

SPELLED_STATES = dict(zip((*STATES, None), ("Yes", "No", "Open", WITHDRAWN), strict=True))


def scenario_corrections(rows: Iterable[Row]) -> tuple[list[ScenarioCorrection], list[Row]]:
    """Return the corrections in the rows that have `holds` filled in, and the rows that gave way to another.

    Of two that differ, the later check wins, and then a row of `scenarios.csv`, since other files carry copies.
    """

    def rank(correction: ScenarioCorrection, row: Row) -> tuple[str, bool]:
        return correction.checked_at or "", "probability" in row.fields

    held: dict[tuple[str, ...], tuple[ScenarioCorrection, Row]] = {}
    filled = [(_correction(row), row) for row in rows if text_field(row.fields, "holds").strip()]
    replaced = []
    for correction, row in sorted(filled, key=lambda pair: rank(*pair), reverse=True):
        key = correction.rule_id, loosely(correction.scenario), loosely(correction.condition)
        first, first_row = held.setdefault(key, (correction, row))
        if first.state != correction.state:
            if rank(first, first_row) == rank(correction, row):
                place = f"{first_row.source}, {first_row.position}"
                raise row.error(f"another row says otherwise of this scenario and condition: {place}. Keep one.")
            replaced.append(row)
    return [held[key][0] for key in sorted(held)], replaced


def _correction(row: Row) -> ScenarioCorrection:
    try:
        typed = text_field(row.fields, "holds").strip().lower()
        states = {state: state for state in STATES} | {word.lower(): state for state, word in SPELLED_STATES.items()}
        if (truth := truth_of(typed)) is None and typed not in states:
            raise ClausewiseError(f"field 'holds' is {shorten(typed)}. Write Yes, No or Open.")
        scenario, condition = (
            required_text(row.fields, name, limits.RULE_TEXT_CHARACTERS) for name in ("scenario", "condition")
        )
        state, identity = states[typed] if truth is None else STATES[not truth], text_field(row.fields, "rule_id")
        return ScenarioCorrection(
            identity.strip().lower(), scenario, condition, state, iso_time(checked_time(row.fields))
        )
    except ClausewiseError as error:
        raise row.error(error) from None
