"""An EDU corpus, as one JSON file of sentences for each split."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from pipelines.formats.discovery import EDU_SUFFIXES
from pipelines.formats.disrpt import read_documents
from pipelines.formats.sources import open_sources
from pipelines.sample.edus import sample_sentences
from segmenter.scoring import EduSentence


def ingest_edus(out: Path, files: list[Path], is_sample: bool, root: Path | None = None) -> dict[str, Any]:
    """Read the corpus's `files` into `out/edus`, and return the count of sentences in each split."""
    splits, masked = (sample_sentences(files[0]), 0) if is_sample else _read(files, root)
    (out / "edus").mkdir()
    for split in ("train", "dev", "test"):
        (out / "edus" / f"{split}.json").write_text(json.dumps(splits.get(split, [])), encoding="utf-8")
    notes = [f"Skipped {masked} documents of the EDU corpus whose words are masked."] if masked else []
    return {
        "sentences": {split: len(sentences) for split, sentences in splits.items()},
        "masked": masked,
        "notes": notes,
    }


def _read(files: list[Path], root: Path | None) -> tuple[dict[str, list[EduSentence]], int]:
    splits: dict[str, list[EduSentence]] = defaultdict(list)
    masked = 0
    seen = set()
    # DISRPT ships each text in both forms. The .conllu comes first, and has the sentence breaks.
    for source in open_sources(files, EDU_SUFFIXES, root):
        stem = str(source).lower().removesuffix(".gz").removesuffix(source.suffix)
        if stem in seen:
            continue
        seen.add(stem)
        documents = list(read_documents(source))
        if not any(sentence.starts for document in documents for sentence in document.sentences):
            raise ClausewiseError(f"{source} is empty, or marks no EDU with Seg=B-seg or BeginSeg=Yes.")
        try:
            split = splits[source.split]
        except ClausewiseError as error:
            raise ClausewiseError(f"{source}: {error}") from None
        masked += sum(document.is_masked for document in documents)
        split += [sentence for document in documents if not document.is_masked for sentence in document.sentences]
    return splits, masked
