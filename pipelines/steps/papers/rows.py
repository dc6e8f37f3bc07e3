"""The rows of each paper's tables, and the options that make each. It imports little, since a cached run reads it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError, shorten
from pipelines.sample import AGENT_RULES


class Row(NamedTuple):
    title: str
    options: Mapping[str, Any]


_BERT = "google-bert/bert-base-uncased"
_DISCERN = {"reader": "discern"}
# The paper reports no questions for these ablations, so they train no span model and no rephraser.
_ABLATION = {**_DISCERN, "ask_about": "nothing"}
_LOG: dict[str, Any] = {
    **_DISCERN,
    **dict.fromkeys(["corrections", "gold", "replies", "rules"]),
    "data": str(AGENT_RULES),
    "format": "pipelines.sample.agent_log:log_rows",
    "columns": {},
    # Retold turns would give every row exact labels for scenarios.
    "augment": "none",
}
LOG_TRAINING = {"decision_batch_size": 4, "decision_frozen_layers": 7, "decision_head_learning_rate": 1e-4}
"""Defaults for the `labels` table. Its log is so small that larger batches give too few updates to learn from."""

ROWS = {
    "discern": {
        "discern": Row("DISCERN", _DISCERN),
        "bert": Row("DISCERN (BERT)", {**_DISCERN, "decision_model": _BERT, "span_model": _BERT}),
        "no-edu": Row("DISCERN (w/o EDU)", {**_ABLATION, "segmenter": "sentences"}),
        "no-trans": Row("DISCERN (w/o Trans)", {**_ABLATION, "decision_layers": 0}),
        "no-encoded": Row("DISCERN (w/o encoded conditions)", {**_ABLATION, "decision_vectors": "entailment"}),
        "no-entailment": Row("DISCERN (w/o entailment vectors)", {**_ABLATION, "decision_vectors": "encoded"}),
        "no-loss": Row("DISCERN (w/o entailment loss)", {**_ABLATION, "decision_entailment_weight": 0.0}),
        "combined": Row("DISCERN, combined labels", {**_DISCERN, "labeler": "combined"}),
        "edit-distance": Row(
            "DISCERN, edit-distance labels", {**_DISCERN, "labeler": "edit-distance", "functions": None}
        ),
        "factored": Row("Factored", {"reader": "factored"}),
        "shortcuts": Row("Shortcut", {}),
    },
    "labels": {
        "no-loss": Row("None: no entailment loss", {**_LOG, "decision_entailment_weight": 0.0}),
        "edit-distance": Row("The paper's, by edit distance", {**_LOG, "labeler": "edit-distance", "functions": None}),
        "default": Row("Ours", _LOG),
        "exact": Row("Exact", {**_LOG, "format": "pipelines.sample.agent_log:exact_rows"}),
    },
    "flowdelta": {
        variant: Row(title, {"variant": variant})
        for variant, title in {
            "none": "No Flow",
            "flow": "Flow",
            "skip": "SkipDelta",
            "double": "DoubleDelta",
            "hadamard": "Hadamard product",
            "delta": "FlowDelta",
        }.items()
    },
}
ANALYSED = ("discern", "factored")
"""The rows that Tables 5 and 6 break down."""


def chosen_rows(paper: str, given: str | None) -> list[str]:
    """In the tables' order, from names between commas; all, if none is given."""
    names = set((given or "").lower().replace(",", " ").split())
    if unknown := sorted(names - ROWS[paper].keys()):
        raise ClausewiseError(
            f"--rows cannot be {shorten(unknown[0])}. For {paper}, choose from {', '.join(ROWS[paper])}."
        )
    return [name for name in ROWS[paper] if name in names or not names]


def row_options(paper: str, row: str, profile: str) -> dict[str, Any]:
    """`smoke` downloads nothing, so there every row keeps its tiny networks."""
    options = ROWS[paper][row].options
    return {name: value for name, value in options.items() if not (profile == "smoke" and name.endswith("_model"))}
