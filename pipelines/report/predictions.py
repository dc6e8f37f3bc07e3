"""A reader's explanations, joined with the labels of the utterances that it answered."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pipelines.report.page import state_letters
from pipelines.tables.records import labelled_rows
from pipelines.tables.shards import read_rows

MOST_LISTED = 5_000
MISSING = "missing"
SUBSETS = ("no scenario or history", "history only", "scenario only", "scenario and history")


class Prediction(NamedTuple):
    label: dict[str, Any]
    explanation: dict[str, Any]

    @property
    def logical_type(self) -> str:
        return self.label["logical_type"] or "unknown"

    @property
    def subset(self) -> str:
        return SUBSETS[2 * bool(self.label["scenario"]) + bool(self.label["history"])]

    @property
    def decision(self) -> str:
        """One of `DECISIONS`, or `MISSING`."""
        return self.explanation["decision"] or MISSING

    @property
    def is_wrong(self) -> bool:
        """As the official scorer has it, which takes a missing prediction for a question."""
        return self.label["decision"] not in (None, self.explanation["decision"] or "inquire")

    @property
    def labelled_states(self) -> list[str | None] | None:
        """None where the reader cut the rule text into other units than the labels have."""
        labelled, read = ([(unit["start"], unit["end"]) for unit in row["units"]] for row in self)
        return self.label["entailment"] if labelled == read else None


def read_predictions(labels: Sequence[Path], utterances: Sequence[Path], explanations: Path) -> list[Prediction]:
    """`utterances` are the shards that have the evidence, which `labels` lack."""
    with explanations.open(encoding="utf-8") as lines:
        explained = {row["utterance_id"]: row for row in map(json.loads, lines)}
    evidence = {row["utterance_id"]: row for row in read_rows(utterances, ["utterance_id", "evidence"])}
    return [
        Prediction(row | evidence[row["utterance_id"]], explanation)
        for row in labelled_rows(labels)
        if (explanation := explained.get(row["utterance_id"]))
    ]


def listing(predictions: Sequence[Prediction]) -> dict[str, Any]:
    """What `assets/predictions.js` reads: the most confident first, and each rule text once."""
    listed = sorted(predictions, key=lambda prediction: -(prediction.explanation["probability"] or 0))[:MOST_LISTED]
    return {
        "texts": {prediction.label["rule_id"]: prediction.label["rule_text"] for prediction in listed},
        "predictions": [_entry(prediction) for prediction in listed],
    }


def _entry(prediction: Prediction) -> dict[str, Any]:
    label, explanation = prediction
    units, labelled = explanation["units"], prediction.labelled_states
    replies = [{"words": reply.pop("text"), **reply} for reply in map(dict, label.get("replies") or ())]
    return {
        **{name: label[name] for name in ("utterance_id", "rule_id", "question", "scenario")},
        **{name: explanation[name] for name in ("probability", "follow_up", "span", "logic", "reasons", "depends_on")},
        "decision": prediction.decision,
        "evidence": label["evidence"] or [],
        "history": replies or label["history"],
        "gold": label["decision"],
        "gold_follow_up": label["follow_up"],
        "logical_type": prediction.logical_type,
        "subset": prediction.subset,
        "units": [[unit[name] for name in ("start", "end", "probability", "settled_by", "words")] for unit in units],
        "states": state_letters(unit["state"] for unit in units),
        "labelled": labelled and state_letters(labelled),
    }
