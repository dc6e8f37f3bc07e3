"""Builds the labeller that the options describe."""

from typing import Any

from clausewise.errors import ClausewiseError
from labeling.labelers import CombinedLabeler, EditDistanceLabeler, Labeler, UserFunction
from labeling.words import Rarity
from pipelines.plugins import Plugin, guarded


def make_labeler(name: str, rarity: Rarity, functions: Plugin | None) -> Labeler:
    return EditDistanceLabeler() if name == "edit-distance" else CombinedLabeler(rarity, load_functions(functions))


def load_functions(plugin: Plugin | None) -> list[UserFunction]:
    """A user's function, or list of them."""
    loaded: Any = plugin.load() if plugin else []
    functions = loaded if isinstance(loaded, list | tuple) else [loaded]
    if not all(callable(function) and hasattr(function, "__name__") for function in functions):
        raise ClausewiseError(f"{plugin} should be a function of (rule_text, question), or a list of them.")
    return [guarded(function, f"The labeling function {function.__name__}") for function in functions]
