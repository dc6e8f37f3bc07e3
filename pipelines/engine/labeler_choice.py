"""The models of the semantic labeller."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from clausewise.networks.hub import TINY, fetch_model
from labeling.registry import LABELERS, labeler_name
from labeling.semantic_models import MODEL_OPTIONS


def labeler_models(options: Mapping[str, Any]) -> dict[str, str]:
    """The names of the models that a command's labeller reads, by option."""
    is_semantic = labeler_name(LABELERS.find(options["labeler"])) == "semantic"
    return {name: options[name] for name in MODEL_OPTIONS if is_semantic}


def model_name(given: Any) -> str:
    """A hub name as it is, and a folder's absolute path, which a worker that runs elsewhere can find."""
    folder = Path(given).expanduser()
    return str(folder.resolve()) if given != TINY and folder.is_dir() else str(given)


def fetch_labeler_models(options: Mapping[str, Any]) -> None:
    """Fetch the labeller's models, so that a command that cannot have them stops before any stage runs."""
    for name in labeler_models(options).values():
        fetch_model(name, "To label without a model, which misses paraphrases, pass --labeler combined.")
