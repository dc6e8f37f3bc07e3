"""Trains the student: a small entailment model that takes the place of the labeller's large one in a bundle."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import AutoModelForSequenceClassification, set_seed

from clausewise.networks.batching import pad, pad_tokens
from clausewise.networks.hub import TINY
from clausewise.networks.pretrained import load_pretrained, max_length
from clausewise.networks.storing import save_network
from clausewise.networks.text_models import state_columns
from clausewise.networks.training import train
from clausewise.settings import Job
from clausewise.versions import STUDENT_VERSION
from labeling.alignment.records import Lesson
from labeling.records import STATES
from labeling.semantic_models import STUDENT_COEFFICIENTS_FILE
from model.settings import StudentSettings


class _Imitation(nn.Module):
    """The loss of a classifier, whose `columns` are those of `STATES`, against given probabilities."""

    def __init__(self, classifier: nn.Module, columns: Sequence[int]) -> None:
        super().__init__()
        self.encoder, self.columns = classifier, list(columns)

    def forward(self, targets: Tensor, **tokens: Tensor) -> dict[str, Tensor]:
        return {"loss": cross_entropy(self.encoder(**tokens).logits[:, self.columns], targets)}


def train_student(lessons: Sequence[Lesson], settings: StudentSettings, job: Job, folder: Path) -> None:
    """Tune the pretrained entailment model on the lessons, and write it to `folder` for `EntailmentModel` to load."""
    set_seed(job.seed)
    premises, hypotheses, probabilities = map(list, zip(*lessons, strict=True))
    labels: dict[str, Any] = {"id2label": dict(enumerate(STATES))} if settings.model == TINY else {}
    network, tokenizer = load_pretrained(
        settings.model, AutoModelForSequenceClassification, premises + hypotheses, **labels
    )
    encodings = tokenizer(premises, hypotheses, truncation=True, max_length=max_length(network)).encodings

    def collate(indices: Sequence[int]) -> dict[str, Tensor]:
        inputs = pad_tokens([encodings[index].ids for index in indices], tokenizer.pad_token_id)
        if getattr(network.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = pad([encodings[index].type_ids for index in indices], 0)
        return inputs | {"targets": torch.tensor([probabilities[index] for index in indices])}

    train(
        "student",
        _Imitation(network, state_columns(settings.model, network.config)),
        range(len(lessons)),
        collate=collate,
        length=lambda index: len(encodings[index].ids),
        score=None,
        settings=settings,
        job=job,
    )
    tokenizer("")  # This clears the truncation, so that the files are those of any other network with this tokenizer.
    folder.mkdir()
    coefficients = Path(shutil.copyfile(STUDENT_COEFFICIENTS_FILE, folder / STUDENT_COEFFICIENTS_FILE.name))
    save_network(
        folder, "student", network, network.config, tokenizer, settings, [coefficients], format_version=STUDENT_VERSION
    )
