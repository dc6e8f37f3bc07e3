"""Loads a run's labeller."""

from pathlib import Path

from clausewise.plugins import Plugin
from labeling.labelers.base import Labeler
from labeling.labelers.storing import open_labeler
from pipelines.steps.label.user_functions import Misquotes, load_functions


def load_labeler(
    description: Path, functions: Plugin | None, code: Plugin | None = None, misquotes: Misquotes | None = None
) -> Labeler:
    """The fitted labeller in a run's `labeler.json`. A user's labeller needs its `code`."""
    return open_labeler(description, code.load() if code else None, load_functions(functions, misquotes) or None)
