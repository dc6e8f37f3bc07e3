"""A segmenter's EDU starts on the corpus's test sentences, and their F1."""

import json
from pathlib import Path
from typing import Any

from pipelines.engine.segmenter_choice import SegmenterChoice
from pipelines.engine.store.files import write_json
from pipelines.steps.segment.segmenters import load_segmenter
from segmenter.scoring import EduSentence, boundary_scores


def score_segmenter(out: Path, test: Path, choice: SegmenterChoice, device: str) -> dict[str, Any]:
    """Write the EDU starts predicted for the sentences in `test`, and their F1, into `out`."""
    gold = [EduSentence(*item) for item in json.loads(test.read_bytes())]
    if not gold:
        return {"notes": ["The segmenter was not scored: the EDU corpus has no file with `test` in its name."]}
    segmenter = load_segmenter(choice.plugin, choice.path, device=device)
    predicted = segmenter.edu_starts([sentence.words for sentence in gold])
    lines = [json.dumps({"sent_id": s.sent_id, "starts": starts}) for s, starts in zip(gold, predicted, strict=True)]
    (out / "segmenter_test.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")
    write_json(out / "metrics.json", {"segmenter": boundary_scores(gold, predicted)})
    return {}
