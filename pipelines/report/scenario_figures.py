"""The labels that scenarios gave, and how the functions voted on them."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from labeling.evidence.finding import Finding
from labeling.records import STATES
from pipelines.report.figures import percent
from pipelines.tables.shards import read_rows


def scenario_figures(files: list[Path]) -> dict[str, Any] | None:
    """Of these shards of `scenarios/`, or None if they have no row. Shares are in percent."""
    states: Counter[str] = Counter()
    checked: Counter[bool] = Counter()
    votes: dict[str, Counter[bool]] = defaultdict(Counter)
    for row in read_rows(files, ["state", "suggested", "votes", "corrected"]):
        states[row["state"] or "unknown"] += 1
        checked[row["state"] == row["suggested"]] += row["corrected"]
        for vote in row["votes"]:
            votes[vote["function"]][Finding(vote["entailment"], vote["contradiction"]).state == row["suggested"]] += 1
    if not states:
        return None
    return {
        "states": {state: states[state] for state in (*STATES, "unknown")},
        "checked": checked.total(),
        "accepted": checked[True],
        "functions": {
            name: {
                "coverage": percent(tally.total(), states.total()),
                "agreement": percent(tally[True], tally.total()),
            }
            for name, tally in sorted(votes.items())
        },
    }
