"""The models of the semantic labeller, and what a bundle means as --labeler."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from clausewise.networks.descriptions import check_files, read_description
from clausewise.networks.hub import TINY, fetch_model
from labeling.registry import LABELERS, labeler_name
from labeling.semantic_models import MODEL_OPTIONS
from pipelines.engine.store.files import read_json


def labeler_models(options: Mapping[str, Any]) -> dict[str, str]:
    """The names of the models that a command's labeller reads, by option."""
    is_semantic = labeler_name(LABELERS.find(options["labeler"])) == "semantic"
    return {name: options[name] for name in MODEL_OPTIONS if is_semantic}


def has_student(options: Mapping[str, Any]) -> bool:
    """Whether a command's bundle gets a student, in place of its labeller's models."""
    return bool(labeler_models(options)) and options["student_model"] != "none"


def bundle_choices(labeler: str) -> dict[str, str]:
    """The options that --labeler stands for, if it names a bundle: the semantic labeller, with that bundle's models."""
    bundle = Path(labeler).expanduser()
    if labeler in LABELERS.names or not bundle.is_dir():
        return {}
    check_files(bundle, read_description(bundle, "bundle"))
    stored = read_json(bundle / "labeler.json") if (bundle / "labeler.json").is_file() else {}
    if stored.get("name") != "semantic":
        raise ClausewiseError(
            f"The bundle {bundle} has no models to label with, since it was not made with --labeler semantic."
        )
    folders = {option: bundle.resolve() / "labeler" / option for option in MODEL_OPTIONS}
    models = {option: str(folder) if folder.is_dir() else stored[option] for option, folder in folders.items()}
    return {"labeler": "semantic", "student_model": "none", **models}


def model_name(given: Any) -> str:
    """A hub name as it is, and a folder's absolute path, which a worker that runs elsewhere can find."""
    folder = Path(given).expanduser()
    return str(folder.resolve()) if given != TINY and folder.is_dir() else str(given)


def fetch_labeler_models(options: Mapping[str, Any]) -> None:
    """Fetch the labeller's models, so that a command that cannot have them stops before any stage runs."""
    for name in labeler_models(options).values():
        fetch_model(name, "To label without a model, which misses paraphrases, pass --labeler combined.")
