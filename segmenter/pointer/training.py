"""Trains the pointer segmenter on sentences with marked EDUs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from transformers import AutoModel, set_seed

from clausewise.networks.batching import IGNORE, pad
from clausewise.networks.pretrained import load_pretrained
from clausewise.networks.training import Job, train
from segmenter.pointer.inference import PointerSegmenter, Window
from segmenter.pointer.network import PointerNetwork
from segmenter.pointer.settings import SegmenterSettings
from segmenter.scoring import EduSentence, boundary_scores

_MOST_MEAN_TOKENS = 40
"""A batch of long sentences has fewer of them. A full one would need three times the memory of any other."""


class _Example(NamedTuple):
    window: Window
    starts: list[int]


def train_segmenter(
    sentences: Sequence[EduSentence], dev: Sequence[EduSentence], settings: SegmenterSettings, job: Job
) -> tuple[PointerSegmenter, list[float]]:
    """The segmenter of the epoch with the best F1 on `dev`, and every epoch's F1."""
    set_seed(job.seed)
    encoder, tokenizer = load_pretrained(settings.model, AutoModel, (" ".join(s.words) for s in sentences))
    segmenter = PointerSegmenter(PointerNetwork(encoder, settings.hidden_size, settings.dropout), tokenizer, settings)

    def collate(batch: Sequence[_Example]) -> dict[str, torch.Tensor]:
        ends = [[start - 1 for start in [*starts[1:], window.words]] for window, starts in batch]
        targets = {"starts": pad([example.starts for example in batch], 0), "ends": pad(ends, IGNORE)}
        return {**segmenter.collate([example.window for example in batch]), **targets}

    def dev_f1() -> float:
        return boundary_scores(dev, segmenter([sentence.words for sentence in dev]))["f1"]

    def length(example: _Example) -> int:
        return len(example.window.input_ids)

    scores = train(
        "segmenter",
        segmenter.network,
        [example for sentence in sentences for example in _examples(segmenter, sentence)],
        collate=collate,
        length=length,
        fits=lambda batch: len(batch) * max(map(length, batch)) <= _MOST_MEAN_TOKENS * settings.batch_size,
        score=dev_f1 if dev else None,
        settings=settings,
        job=job,
    )
    return segmenter, scores


def _examples(segmenter: PointerSegmenter, sentence: EduSentence) -> Iterator[_Example]:
    first = 0
    while first < len(sentence.words):
        window = segmenter.window(sentence.words[first:])
        yield _Example(window, [0, *(start - first for start in sentence.starts if 0 < start - first < window.words)])
        first += window.words
