"""`subsets.json`, the predictions' accuracy by logical type and by subset."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from model.metrics.subsets import subset_figures, subsets_of
from pipelines.engine.store.files import write_json
from pipelines.tables.shards import read_rows


def score_subsets(out: Path, labels: list[Path], explanations: Path) -> dict[str, Any]:
    answers = {answer["utterance_id"]: answer for answer in map(json.loads, explanations.read_bytes().splitlines())}
    subsets = defaultdict(list)
    for row in read_rows(labels):
        if row["decision"] and (answer := answers.get(row["utterance_id"])):
            for name in subsets_of(row):
                subsets[name].append((row, answer["decision"], [unit["state"] for unit in answer["units"]]))
    write_json(out / "subsets.json", {name: subset_figures(subsets[name]) for name in sorted(subsets)})
    return {}
