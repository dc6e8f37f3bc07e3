"""A segmenter's EDU starts on the corpus's test sentences, and their F1."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from pipelines.engine.store.files import write_json
from pipelines.steps.segment.segmenters import load_pointer, make_segmenter
from segmenter.rules import rule_edus
from segmenter.scoring import EduSentence, boundary_scores


def score_segmenter(out: Path, test: Path, kind: str, segmenter: Any, device: str) -> dict[str, Any]:
    gold = [EduSentence(*item) for item in json.loads(test.read_bytes())]
    if not gold:
        return {"notes": ["The segmenter was not scored: the EDU corpus has no file with `test` in its name."]}
    predicted = _starts(kind, segmenter, device, [sentence.words for sentence in gold])
    lines = [json.dumps({"sent_id": s.sent_id, "starts": starts}) for s, starts in zip(gold, predicted, strict=True)]
    (out / "segmenter_test.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")
    write_json(out / "metrics.json", {"segmenter": boundary_scores(gold, predicted)})
    return {}


def _starts(kind: str, source: Any, device: str, sentences: list[Sequence[str]]) -> list[list[int]]:
    if kind == "file":
        raise ClausewiseError("A units file cannot be scored on an EDU corpus: it holds only its own rule texts.")
    if kind in ("pointer", "rules"):
        return (load_pointer(source, device) if kind == "pointer" else rule_edus)(sentences)
    segment = make_segmenter(kind, source)
    texts = [" ".join(word.replace(" ", "_") for word in words) for words in sentences]
    found = zip(texts, segment(texts), strict=True)
    return [sorted({text.count(" ", 0, unit.start) for unit in units}) for text, units in found]
