"""The data's sizes, counts and distributions."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from labeling.dialogue.trees import LOGICAL_TYPES
from labeling.records import DECISIONS, STATES
from pipelines.report.frames import Frames

_TENTHS = [tenth / 10 for tenth in range(10)]


class Percent(float):
    """A figure to two decimals, for files. A page shows one decimal, and rounds that from `exact`."""

    exact: float

    def __new__(cls, exact: float) -> "Percent":
        rounded = super().__new__(cls, round(exact, 2))
        rounded.exact = exact
        return rounded


def sizes(frames: Frames) -> dict[str, int]:
    """Of one split or of all. What several splits share counts once."""
    rows, rules = frames.utterances, frames.rules.drop_duplicates("rule_id")
    return {
        "utterances": len(rows),
        "dialogues": int((~rows["is_prefix"]).sum()),
        "trees": rows.groupby(["rule_id", "tree_id"]).ngroups,
        "rule_texts": len(rules),
        "sources": frames.rules["sources"].explode().nunique(),
        "units": int(rules["units"].sum()),
        "questions": frames.questions.groupby(["rule_id", "question"]).ngroups,
    }


def split_figures(frames: Frames) -> dict[str, Any]:
    rows, rules, units, questions = frames
    trees = rows.drop_duplicates(["rule_id", "tree_id"])
    states = {state: int(rows[state].sum()) for state in (*STATES, "unknown")}
    return {
        **sizes(frames),
        "decisions": counts(rows["decision"], DECISIONS),
        "history_length": binned(rows["turns"], range(7)),
        "scenarios": {
            "none": int((~rows["has_scenario"]).sum()),
            "with_evidence": int((rows["has_scenario"] & rows["has_evidence"]).sum()),
            "without_evidence": int((rows["has_scenario"] & ~rows["has_evidence"]).sum()),
        },
        "layouts": {"bulleted": int(rules["is_bulleted"].sum()), "inline": int((~rules["is_bulleted"]).sum())},
        "logical_types": counts(rows["logical_type"], LOGICAL_TYPES),
        "tree_logical_types": counts(trees["logical_type"], LOGICAL_TYPES),
        "unit_kinds": counts(units["kind"], ("title", "bullet", "clause")),
        "units_per_rule": binned(rules["units"], (0, *range(2, 11))),
        "unit_words": binned(units["words"], range(0, 25, 3)),
        "entailment": {state: count for state, count in states.items() if count or state in STATES},
        "distance": binned(questions["distance"], range(0, 41, 5)),
        "confidence": _histogram(questions["confidence"], _TENTHS, [f"{edge:.1f}" for edge in _TENTHS]),
        "means": {
            "history_length": _mean(rows["turns"]),
            "units_per_rule": _mean(rules["units"]),
            "unit_words": _mean(units["words"]),
            "distance": _mean(questions["distance"]),
            "confidence": _mean(questions["confidence"]),
        },
        "abstentions": int(questions["abstained"].sum()),
        "negated": int(questions["negated"].sum()),
        **{relation: int((questions["relation"] == relation).sum()) for relation in ("stronger", "weaker")},
        "corrected": int(questions["corrected"].sum()),
        "conflicts": int(rows["has_conflict"].sum()),
    }


def counts(values: pd.Series, classes: Sequence[str]) -> dict[str, int]:
    """Each of `classes`, even if it is absent, then any other value that occurs."""
    occurrences = values.value_counts()
    return {name: int(occurrences.get(name, 0)) for name in [*classes, *sorted(set(occurrences.index) - set(classes))]}


def binned(values: pd.Series, starts: Sequence[int]) -> dict[str, int]:
    """Whole numbers, counted under names such as "2", "3-5" and "6+"."""
    names = [str(low) if high == low + 1 else f"{low}-{high - 1}" for low, high in itertools.pairwise(starts)]
    return _histogram(values, starts, [*names, f"{starts[-1]}+"])


def percent(part: float, whole: float) -> float | None:
    return Percent(100 * float(part) / float(whole)) if whole else None


def _histogram(values: pd.Series, starts: Sequence[float], names: Sequence[str]) -> dict[str, int]:
    return counts(pd.cut(values.astype(float), [*starts, math.inf], right=False, labels=list(names)), names)


def _mean(values: pd.Series) -> float | None:
    return round(float(values.astype(float).mean()), 2) if values.notna().any() else None
