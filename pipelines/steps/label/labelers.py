"""Loads a run's labeller."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from clausewise.answer_file import AnswerFile
from clausewise.plugins import Plugin
from labeling.alignment.labelers.base import Labeler
from labeling.alignment.labelers.storing import open_labeler
from pipelines.steps.label.chat_votes import chat_functions
from pipelines.steps.label.user_functions import Misquotes, load_functions


@dataclass(frozen=True)
class LabelerSetup:
    """What a command's options say of its labeller."""

    models: dict[str, str] = field(default_factory=dict)
    """The pretrained models that it reads, as arguments to its class."""
    min_confidence: float | None = None
    device: str = "auto"
    chat_votes: Path | None = None
    readings: AnswerFile | None = None
    """Where those models' results are kept."""


def load_labeler(
    description: Path,
    functions: Plugin | None,
    code: Plugin | None = None,
    misquotes: Misquotes | None = None,
    setup: LabelerSetup | None = None,
) -> Labeler:
    """The fitted labeller in a run's `labeler.json`. A user's labeller needs its `code`."""
    setup = setup or LabelerSetup()
    voters = [*load_functions(functions, misquotes), *chat_functions(setup.chat_votes)]
    labeler: Any = open_labeler(description, code.load() if code else None, voters or None, setup.device)
    labeler = replace(labeler, **setup.models) if setup.models else labeler
    return labeler.remembering(setup.readings) if setup.readings else labeler
