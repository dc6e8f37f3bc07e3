"""`shortcuts.json`, the official figures of guessing without reading."""

from collections import Counter
from pathlib import Path
from typing import Any

from model.metrics.sharc import score_sharc
from pipelines.engine.store.files import write_json
from pipelines.tables.shards import read_rows, shard_files


def score_shortcuts(out: Path, utterances: Path, split: str) -> dict[str, Any]:
    answered = [row for row in read_rows(shard_files(utterances)) if row["decision"]]
    rows = [row for row in answered if (row["tuning"] if split == "tuning" else row["split"] == split)]
    counts = Counter(row["decision"] for row in answered if row["split"] == "train")
    majority = max(sorted(counts), key=counts.__getitem__, default="yes")
    guesses = {
        "majority class": [majority for _ in rows],
        "last answer": [("yes" if r["history"][-1]["answer"] else "no") if r["history"] else majority for r in rows],
    }
    gold = {row["utterance_id"]: row["decision"] for row in rows}
    scores = {name: score_sharc(gold, dict(zip(gold, own, strict=True))) for name, own in guesses.items()}
    kept = ("micro_accuracy", "macro_accuracy", "class_accuracy")
    write_json(out / "shortcuts.json", {name: {key: own[key] for key in kept} for name, own in scores.items()})
    return {}
