"""Finds pretrained models. One that is already cached needs no network."""

from pathlib import Path

from clausewise.errors import ClausewiseError

TINY = "tiny"
WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")


def model_folder(name: str) -> Path:
    """Return the folder with a model's files: `name` itself, or the hub's snapshot, which is named by its revision."""
    if Path(name).is_dir():
        return Path(name)
    return _cached(name) or _download(name)


def _cached(name: str) -> Path | None:
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE) / f"models--{name.replace('/', '--')}"
    reference = repository / "refs" / "main"
    if not reference.is_file():
        return None
    folder = repository / "snapshots" / reference.read_text().strip()
    needs = [("config.json",), WEIGHTS, ("tokenizer.json", "vocab.*", "*.model")]
    return folder if all(any(any(folder.glob(pattern)) for pattern in need) for need in needs) else None


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        for weights in WEIGHTS:
            patterns = ["*.json", "*.txt", "*.model", weights]
            folder = Path(snapshot_download(name, allow_patterns=patterns, ignore_patterns=["*/*"]))
            if any(folder.glob(weights)):
                return folder
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and the system's.
        cause = str(error).strip().partition("\n")[0]
        raise ClausewiseError(
            f"The model {name!r} is not a folder, is not in the Hugging Face cache, and could not be downloaded "
            f"({cause}). Check its name and the network, or pass a folder that holds it."
        ) from error
    raise ClausewiseError(f"The model {name!r} has no PyTorch weights.")
