"""The trained pointer segmenter."""

import json
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from clausewise.settings import Job
from segmenter.pointer.settings import SegmenterSettings
from segmenter.pointer.training import train_segmenter
from segmenter.scoring import EduSentence


def train_pointer(out: Path, train: Path, dev: Path, settings: SegmenterSettings, job: Job) -> dict[str, Any]:
    """Train on the sentences in `train`, and write the epoch that does best on `dev` to `out/segmenter`."""
    sentences, held_out = ([EduSentence(*item) for item in json.loads(path.read_bytes())] for path in (train, dev))
    if not sentences:
        raise ClausewiseError(
            "The EDU corpus has no training sentences. Give --edu-corpus a file named *_train.conllu."
        )
    segmenter, scores = train_segmenter(sentences, held_out, settings, job)
    segmenter.save(out / "segmenter")
    return {"dev_f1_by_epoch": scores}
