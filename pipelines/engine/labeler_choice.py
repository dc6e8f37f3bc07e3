"""The models of the semantic labeller, and what a command does where it cannot have them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from clausewise.networks.hub import TINY, model_folder
from labeling.registry import LABELERS, labeler_name
from labeling.semantic_models import MODEL_OPTIONS

FALLBACK_SETTING = "labeler_fallback"
"""The setting in `run.json` that says why a run used `combined` in place of the default."""


def labeler_models(options: Mapping[str, Any]) -> dict[str, str]:
    """The names of the models that a command's labeller reads, by option."""
    is_semantic = labeler_name(LABELERS.find(options["labeler"])) == "semantic"
    return {name: options[name] for name in MODEL_OPTIONS if is_semantic}


def model_name(given: Any) -> str:
    """A hub name as it is, and a folder's absolute path, which a worker that runs elsewhere can find."""
    folder = Path(given).expanduser()
    return str(folder.resolve()) if given != TINY and folder.is_dir() else str(given)


def fetch_or_fall_back(options: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Fetch the labeller's models before any stage runs, and return the options that must change.

    If a model cannot be had, that is an error for a user who named the labeller or a model, and otherwise means
    `combined`.
    """
    try:
        for name in labeler_models(options).values():
            if name != TINY:
                model_folder(name)
    except ClausewiseError as error:
        if given.keys() & {"labeler", *MODEL_OPTIONS}:
            raise
        note = f"The labels come from --labeler combined, which misses paraphrases, and not from semantic. {error}"
        return {"labeler": "combined", FALLBACK_SETTING: note}
    return {}
