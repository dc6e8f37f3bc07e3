"""What a person's checks say of the labels."""

from collections import Counter
from collections.abc import Set
from pathlib import Path
from typing import Any

from labeling.quality.intervals import share_interval
from pipelines.report.figures import Percent, percent
from pipelines.tables.shards import read_rules


def review_figures(
    alignments: Path, checked_rows: list[dict[str, Any]], queued: Set[tuple[str, str]]
) -> dict[str, Any]:
    """The checks by outcome, and the labels' accuracy from those checks that were drawn at random.

    The others were chosen for being doubtful, so they would make the labels look worse than they are. But once all
    the `queued` questions are checked, by rule id and question, nothing was chosen and they all count.
    """
    sampled = {(row["rule_id"], row["question"]) for row in checked_rows if row.get("sampled")}
    rows = [row for row in read_rules(alignments, {row["rule_id"] for row in checked_rows}) if row["check"]]
    if queued <= {(row["rule_id"], row["question"]) for row in rows}:
        sampled |= queued
    drawn = [row for row in rows if (row["rule_id"], row["question"]) in sampled]
    # An abstention is no label, whether it was right or not.
    labels = [row for row in drawn if row["check"] == "wrong" or (row["check"] != "missed" and row["unit_indices"])]
    right, outcomes = sum(row["check"] != "wrong" for row in labels), Counter(row["check"] for row in rows)
    return {
        "checked": len(rows),
        **{outcome: outcomes[outcome] for outcome in ("accepted", "reworded", "wrong", "missed")},
        "sample": {
            "questions": len(drawn),
            "labels": len(labels),
            "right": right,
            "accuracy": percent(right, len(labels)),
            "interval": [Percent(bound) for bound in share_interval(right, len(labels))] if labels else None,
        },
    }
