"""`shortcuts.json`, the official figures of guessing without reading."""

from pathlib import Path
from typing import Any

from model.metrics.sharc import score_sharc
from model.metrics.shortcuts import majority_class, repeat_last_answer
from pipelines.engine.store.files import write_json
from pipelines.tables.shards import read_rows, shard_files


def score_shortcuts(out: Path, utterances: Path, split: str) -> dict[str, Any]:
    answered = [row for row in read_rows(shard_files(utterances)) if row["decision"]]
    rows = [row for row in answered if (row["tuning"] if split == "tuning" else row["split"] == split)]
    majority = majority_class(row["decision"] for row in answered if row["split"] == "train")
    last_answers = (row["history"][-1]["answer"] if row["history"] else None for row in rows)
    guesses = {"majority class": [majority] * len(rows), "last answer": repeat_last_answer(last_answers, majority)}
    gold = {row["utterance_id"]: row["decision"] for row in rows}
    scores = {name: score_sharc(gold, dict(zip(gold, guess, strict=True))) for name, guess in guesses.items()}
    kept = ("micro_accuracy", "macro_accuracy", "class_accuracy")
    write_json(out / "shortcuts.json", {name: {key: score[key] for key in kept} for name, score in scores.items()})
    return {}
