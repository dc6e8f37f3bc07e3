"""Stores trained networks as safetensors and JSON, so that loading one never runs code."""

import weakref
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
import transformers

from clausewise.errors import ClausewiseError
from clausewise.networks.deberta import narrow_relative_attention
from clausewise.networks.descriptions import check_files, check_keys, damaged, read_description, write_description
from clausewise.networks.pretrained import load_tokenizer
from clausewise.networks.weights import WEIGHTS_FILE, distinct_weights, filled_network, save_weights
from clausewise.settings import TrainingSettings

_CONFIG_FILE = "config.json"
_NEEDED_FILES = (_CONFIG_FILE, "tokenizer.json", "tokenizer_config.json", WEIGHTS_FILE)
_NEEDED_SETTINGS = {
    "segmenter": "hidden_size dropout",
    "decision model": "layers vectors",
    "span extractor": "dropout",
    "rephraser": "beams context",
    "flow model": "architecture marks answer_tokens decoding encoder_layers word_size hidden_size attention_size "
    "question_tokens window stride",
}
"""The settings that inference reads and every release has stored. A default in place of one could change answers."""
_TOKENIZERS: weakref.WeakValueDictionary[tuple[str | None, ...], Any] = weakref.WeakValueDictionary()


def choose_device(name: str = "auto") -> torch.device:
    """Return the torch device called `name`. `auto` is the first there is of CUDA, Apple's MPS and the CPU."""
    if name == "auto":
        return torch.device(
            "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
        )
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).partition("\n")[0]
        raise ClausewiseError(f"The device {name!r} cannot be used ({cause}). Try --device auto.") from error


def save_network(
    folder: Path,
    kind: str,
    network: torch.nn.Module,
    config: Any,
    tokenizer: Any,
    settings: TrainingSettings,
    other_files: Sequence[Path] = (),
    **content: Any,
) -> None:
    """Write a network's weights, transformers config, tokenizer and settings to `folder`, marked as a `kind`.

    `content` goes to `write_description`. Of the files that were in `folder` before, only `other_files` are part of it.
    """
    folder.mkdir(parents=True, exist_ok=True)
    config.save_pretrained(folder)
    tokenizer_files = [Path(name) for name in tokenizer.save_pretrained(folder)]
    # Not save_model, which lists tied weights in an order that differs from run to run.
    save_weights(distinct_weights(network), folder)
    files = [folder / _CONFIG_FILE, folder / WEIGHTS_FILE, *filter(Path.is_file, tokenizer_files), *other_files]
    write_description(folder, kind, files=files, settings=asdict(settings), **content)


def load_network(
    folder: Path, kind: str, build: Callable[[Any, dict[str, Any]], torch.nn.Module], device: str
) -> tuple[Any, Any, dict[str, Any]]:
    """Return the network, tokenizer and settings that `save_network` wrote, with the network on `device`.

    `build` makes an empty network from the stored config and settings. A missing or altered file raises
    `ClausewiseError`.
    """
    description, target = read_description(folder, kind), choose_device(device)
    check_keys(folder, kind, description, {"settings": dict})
    settings = description["settings"]
    check_keys(folder, kind, settings, dict.fromkeys(_NEEDED_SETTINGS.get(kind, "").split(), object))
    check_files(folder, description, _NEEDED_FILES)
    reading = _CONFIG_FILE
    try:
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        reading = f"{WEIGHTS_FILE}, or the network that the settings describe"
        network = filled_network(lambda: build(config, settings), folder, description.get("shared"))
        reading = "tokenizer.json or tokenizer_config.json"
        tokenizer = _tokenizer(folder, description.get("digests", {}))
    except Exception as error:  # tokenizers raises a bare Exception, and a config's validators raise their own.
        raise damaged(folder, kind, f"{reading}: {str(error).strip()}") from error
    if "digests" not in description and (name := _zeroed_matrix(network)):
        raise damaged(folder, kind, f"{WEIGHTS_FILE} has only zeros for {name}")
    narrow_relative_attention(network)
    return network.to(target).eval(), tokenizer, settings


def _tokenizer(folder: Path, digests: dict[str, str]) -> Any:
    """Networks with the same tokenizer files share one, since a large vocabulary takes a second to load."""
    key = (digests.get("tokenizer.json"), digests.get("tokenizer_config.json"))
    tokenizer = _TOKENIZERS.get(key)
    if tokenizer is None:
        tokenizer = load_tokenizer(folder, is_ours=True)
        if all(key):
            _TOKENIZERS[key] = tokenizer
    return tokenizer


def _zeroed_matrix(network: torch.nn.Module) -> str | None:
    """Without digests, zeros are the damage that shows. A thin matrix, such as of token types, may truly be zero."""
    matrices = ((name, weight) for name, weight in network.named_parameters() if weight.ndim == 2)
    return next((name for name, weight in matrices if min(weight.shape) > 8 and not weight.any()), None)
