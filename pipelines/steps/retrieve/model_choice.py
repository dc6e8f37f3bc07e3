"""The retrieval model that a stage uses, and its part in the stage's key."""

import functools
from pathlib import Path

from clausewise.networks.hub import TINY, model_folder
from model.retrieval.settings import WORDS_ALONE, available_model
from pipelines.engine.reads import Content

usable_model = functools.cache(available_model)
"""Cached, so that a run waits for the network once, and its key and its build agree."""


def model_content(name: str) -> Content:
    """The model's files or revision. What was found by words alone is found again once the model can be had."""
    name = usable_model(name)
    if name in (WORDS_ALONE, TINY):
        return name
    return Path(name) if Path(name).is_dir() else f"{name}@{model_folder(name).name}"
