"""Loads a run's labeller, and the user's labeling functions."""

from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from clausewise.plugins import Plugin, guarded
from labeling.labelers.base import Labeler, UserFunction
from labeling.labelers.storing import open_labeler


def load_labeler(description: Path, functions: Plugin | None, code: Plugin | None = None) -> Labeler:
    """The fitted labeller in a run's `labeler.json`. A user's labeller needs its `code`."""
    return open_labeler(description, code.load() if code else None, load_functions(functions) or None)


def load_functions(plugin: Plugin | None) -> list[UserFunction]:
    """A user's function, or list of them."""
    loaded: Any = plugin.load() if plugin else []
    functions = loaded if isinstance(loaded, list | tuple) else [loaded]
    if not all(callable(function) and hasattr(function, "__name__") for function in functions):
        raise ClausewiseError(f"{plugin} should be a function of (rule_text, question), or a list of them.")
    return [guarded(function, f"The labeling function {function.__name__}") for function in functions]
