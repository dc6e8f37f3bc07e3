"""Scores the retriever on OR-ShARC's files."""

import functools
import json
from pathlib import Path
from typing import Any

from tqdm import tqdm

from model.retrieval.retriever import Retriever
from model.retrieval.settings import WORDS_ALONE
from pipelines.engine.store.files import write_json
from pipelines.formats.or_sharc import read_or_sharc

_DEPTHS = (1, 5)


def evaluate_retrieval(out: Path, files: list[Path], model: str, device: str) -> dict[str, Any]:
    """Write `retrieved.jsonl` and `metrics.json` into `out`, and return the counts."""
    rule_texts, splits = read_or_sharc(files)
    snippet_ids = list(rule_texts)
    search = functools.cache(Retriever(rule_texts.values(), model=model, device=device).search)
    metrics = {}
    with (out / "retrieved.jsonl").open("w", encoding="utf-8") as file:
        for split, queries in splits.items():
            hits = dict.fromkeys(_DEPTHS, 0)
            for query in tqdm(queries, desc=split, disable=None, leave=False):
                results = search(query.question, query.scenario, max(_DEPTHS))
                retrieved = [snippet_ids[index] for index, _ in results]
                for depth in _DEPTHS:
                    hits[depth] += query.gold_snippet_id in retrieved[:depth]
                scores = [round(score, 4) for _, score in results]
                print(
                    json.dumps({"split": split, **query._asdict(), "retrieved": retrieved, "scores": scores}), file=file
                )
            metrics[split] = {f"recall_{depth}": 100 * count / len(queries) for depth, count in hits.items()}
    write_json(out / "metrics.json", metrics)
    counts = {split: len(queries) for split, queries in splits.items()}
    sizes = ", ".join(f"{count:,} {split}" for split, count in counts.items())
    method = "by words alone" if model == WORDS_ALONE else f"by words and by meaning ({model})"
    note = f"Questions: {sizes}. {len(rule_texts):,} rule texts were searched {method}."
    return {"questions": counts, "rule_texts": len(rule_texts), "notes": [note]}
