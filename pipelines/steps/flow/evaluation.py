"""A FlowDelta bundle's predictions for a split, and their figures."""

from pathlib import Path
from typing import Any

from model.flow.bundle import FlowReader
from model.flow.qa.baselines import always_abstain, next_sentence
from model.flow.qa.conversations import Conversation, score
from model.flow.scone.episodes import accuracy_after
from model.flow.settings import scone_domain
from pipelines.engine.store.files import write_json
from pipelines.formats.conversations import official_predictions
from pipelines.tables.shards import read_rows

Rows = list[dict[str, Any]]


def evaluate_flow(
    out: Path, bundle: Path, table: list[Path], dataset: str, split: str, history: str, device: str
) -> dict[str, Any]:
    reader, rows = FlowReader.load(bundle, device=device), list(read_rows(table))
    figures = _follow(out, reader, rows) if scone_domain(dataset) else _answer(out, reader, rows, dataset, history)
    if all(figure is None for figure in figures.values()):
        return {"notes": [f"The {split} split has no answers, so it was predicted but not scored."]}
    write_json(out / "metrics.json", {split: figures})
    return {"history": history, "notes": [f"History: {history}."]}


def _follow(out: Path, reader: FlowReader, rows: Rows) -> dict[str, Any]:
    predicted = reader.follow_many([(row["start"], row["instructions"]) for row in rows])
    found = [{"id": row["id"], "states": states} for row, states in zip(rows, predicted, strict=True)]
    write_json(out / "predictions.json", found)
    transcripts = {
        row["id"]: {"start": row["start"], "questions": row["instructions"], "answers": states, "gold": row["states"]}
        for row, states in zip(rows, predicted, strict=True)
    }
    write_json(out / "transcripts.json", transcripts)
    return {f"accuracy_{step}": accuracy_after(step, [row["states"] for row in rows], predicted) for step in (3, 5)}


def _answer(out: Path, reader: FlowReader, rows: Rows, dataset: str, history: str) -> dict[str, Any]:
    conversations = [Conversation.from_row(row) for row in rows]
    replies = reader.answer_many(conversations, gold_history=history == "gold")
    (out / "predictions.json").write_text(official_predictions(dataset, rows, replies), encoding="utf-8")
    transcripts = {
        row["id"]: {
            "questions": c.questions,
            "answers": [r.text for r in own],
            "gold": [t["answer"] for t in row["turns"]],
        }
        for row, c, own in zip(rows, conversations, replies, strict=True)
    }
    write_json(out / "transcripts.json", transcripts)
    answered = [conversation for conversation in conversations if conversation.replies]
    figures = score(dataset, conversations, replies) if answered else {}
    if answered and dataset == "quac":
        for baseline in (always_abstain, next_sentence):
            figures[f"{baseline.__name__}_f1"] = score(dataset, answered, list(map(baseline, answered)))["f1"]
    return figures
