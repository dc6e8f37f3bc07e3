"""Finds pretrained models. One that is already cached needs no network."""

import json
import shutil
from pathlib import Path

from clausewise.errors import ClausewiseError

TINY = "tiny"
WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
_SECONDS_FOR_AN_ANSWER = 5
_SETTINGS_AND_VOCABULARY = ("*.json", "*.txt", "*.model")
REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli": "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    "cross-encoder/nli-deberta-v3-base": "6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
    "cross-encoder/nli-deberta-v3-xsmall": "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "google/flan-t5-small": "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/all-mpnet-base-v2": "e8c3b32edf5434bc2275fc9bab85f82640a19130",
}
"""The commit of each model that we name, so that a change on the hub changes no result."""


def model_folder(name: str) -> Path:
    """Return the folder with a model's files: `name` itself, or the hub's snapshot, which is named by its commit.

    A hub name may end in `@revision`: a branch, a tag or a commit. Without one, it means the commit in `REVISIONS`,
    or else `main`.
    """
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub.constants import HF_HUB_CACHE

    repository, _, asked_revision = name.partition("@")
    revision = asked_revision or REVISIONS.get(repository, "main")
    cache = Path(HF_HUB_CACHE) / f"models--{repository.replace('/', '--')}"
    if folder := _cached(cache, revision):
        return folder
    try:
        return _download(name, repository, revision)
    except ClausewiseError as error:
        if others := sorted(path.name for path in cache.glob("snapshots/*") if _cached(cache, path.name)):
            raise ClausewiseError(
                f"{error} Another revision is cached, whose results may differ. To use it, name the model "
                f"{repository}@{others[0]}."
            ) from error
        raise


def fetch_model(name: str, way_without: str) -> None:
    """Download the model `name` if need be. If it cannot be had, the error ends with the sentence `way_without`."""
    try:
        pinned_name(name)
    except ClausewiseError as error:
        raise ClausewiseError(f"{error} {way_without}") from error


def pinned_name(name: str) -> str:
    """Return a name that will always mean the model that `name` means now: a hub name gets its `@commit`."""
    if name == TINY or Path(name).is_dir():
        return name
    return f"{name.partition('@')[0]}@{model_folder(name).name}"


def copy_model(name: str, destination: Path, with_weights: bool = True) -> None:
    """Copy the files that load the model `name` into the new folder `destination`, with one form of its weights."""
    folder = model_folder(name)
    weights = next((pattern for pattern in WEIGHTS if any(folder.glob(pattern))), WEIGHTS[0])
    destination.mkdir(parents=True)
    patterns = (*_SETTINGS_AND_VOCABULARY, weights) if with_weights else _SETTINGS_AND_VOCABULARY
    for file in {file for pattern in patterns for file in folder.glob(pattern)}:
        shutil.copyfile(file, destination / file.name)


def _cached(cache: Path, revision: str) -> Path | None:
    reference = cache / "refs" / revision
    folder = cache / "snapshots" / (reference.read_text().strip() if reference.is_file() else revision)
    return folder if _is_whole(folder) else None


def _is_whole(snapshot: Path) -> bool:
    """A download that was cut off leaves only some files: a config without a tokenizer, or two shards of three."""

    def has(*names: str) -> bool:
        return all((snapshot / name).is_file() for name in names)

    def has_weights(name: str) -> bool:
        index = snapshot / f"{name}.index.json"
        return has(name) or (index.is_file() and has(*json.loads(index.read_bytes())["weight_map"].values()))

    has_tokenizer = has("tokenizer.json") or has("vocab.txt") or has("vocab.json", "merges.txt")
    has_tokenizer = has_tokenizer or any(snapshot.glob("*.model"))
    return has("config.json") and has_tokenizer and any(has_weights(name.replace("*", "")) for name in WEIGHTS)


def _download(name: str, repository: str, revision: str) -> Path:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, snapshot_download

    try:
        # A download would wait for minutes on a network that drops its packets.
        get_hf_file_metadata(hf_hub_url(repository, "config.json", revision=revision), timeout=_SECONDS_FOR_AN_ANSWER)
        for weights in WEIGHTS:
            patterns = [*_SETTINGS_AND_VOCABULARY, weights]
            folder = Path(
                snapshot_download(repository, revision=revision, allow_patterns=patterns, ignore_patterns=["*/*"])
            )
            if any(folder.glob(weights)):
                return folder
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and the system's.
        cause = str(error).strip().partition("\n")[0]
        raise ClausewiseError(
            f"The model {name!r} is not a folder, is not in the Hugging Face cache, and could not be downloaded "
            f"({cause}). Check its name and the network, or pass a folder that holds it."
        ) from error
    raise ClausewiseError(f"The model {name!r} has no PyTorch weights.")
