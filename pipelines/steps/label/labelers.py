"""Builds the labeller that the options describe."""

import json
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from clausewise.plugins import Plugin, guarded
from labeling.labelers import Labeler, UserFunction, labeler_from


def load_labeler(description: Path, functions: Plugin | None) -> Labeler:
    """From a run's `labeler.json`."""
    return labeler_from(json.loads(description.read_bytes()), load_functions(functions))


def load_functions(plugin: Plugin | None) -> list[UserFunction]:
    """A user's function, or list of them."""
    loaded: Any = plugin.load() if plugin else []
    functions = loaded if isinstance(loaded, list | tuple) else [loaded]
    if not all(callable(function) and hasattr(function, "__name__") for function in functions):
        raise ClausewiseError(f"{plugin} should be a function of (rule_text, question), or a list of them.")
    return [guarded(function, f"The labeling function {function.__name__}") for function in functions]
