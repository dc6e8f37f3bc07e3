"""The sample's model-labelled EDU sentences."""

import itertools
import json
from pathlib import Path

from segmenter.scoring import EduSentence


def sample_sentences(path: Path) -> dict[str, list[EduSentence]]:
    """The file has each sentence as its words, with ` | ` between EDUs."""

    def parse(sent_id: str, line: str) -> EduSentence:
        edus = [edu.split() for edu in line.split(" | ")]
        starts = itertools.accumulate(map(len, edus[:-1]), initial=0)
        return EduSentence(sent_id, [word for edu in edus for word in edu], list(starts))

    splits = json.loads(path.read_bytes())
    return {split: [parse(f"{split}-{n}", line) for n, line in enumerate(lines, 1)] for split, lines in splits.items()}
