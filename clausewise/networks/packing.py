"""Copies networks into a bundle at about a quarter of their size."""

import os
import shutil
from pathlib import Path
from typing import Any

import safetensors.torch
import torch

from clausewise.networks.descriptions import DESCRIPTION_FILE, check_files, read_description, write_description
from clausewise.networks.hub import WEIGHTS, copy_model, model_folder
from clausewise.networks.pretrained import load_pretrained
from clausewise.networks.weights import SCALES, WEIGHTS_FILE, distinct_weights, packed, save_weights
from clausewise.versions import PACKED_VERSION

_LEAST_BYTES = 10_000_000
"""A smaller network is not worth any rounding."""


def pack_network(source: Path, destination: Path, sibling: Path | None = None) -> bool:
    """Copy a trained network's folder, and return whether its weights were worth packing.

    A matrix that the packed network in the folder `sibling` has too, such as frozen embeddings, is left to that one.
    """
    file = source / WEIGHTS_FILE
    is_large = file.is_file() and file.stat().st_size >= _LEAST_BYTES
    ignored = shutil.ignore_patterns(WEIGHTS_FILE) if is_large else None
    shutil.copytree(source, destination, ignore=ignored, copy_function=shutil.copyfile)
    if not is_large:
        return False
    description = read_description(source)
    check_files(source, description)  # New digests must not vouch for old damage.
    weights = packed(safetensors.torch.load_file(file))
    way = Path(os.path.relpath(sibling, destination.parent)).as_posix() if sibling else ""
    shared = _repeated(weights, sibling, way) if sibling and (sibling / WEIGHTS_FILE).is_file() else {}
    save_weights(
        {name: weight for name, weight in weights.items() if name.removesuffix(SCALES) not in shared}, destination
    )
    files = [file for file in sorted(destination.iterdir()) if file.is_file() and file.name != DESCRIPTION_FILE]
    content = {key: value for key, value in description.items() if key != "digests"}
    if sibling and shared:
        content["shared"] = shared
        files.append(destination / ".." / way / WEIGHTS_FILE)
    content["format_version"] = max(content["format_version"], PACKED_VERSION)
    write_description(destination, files=files, **content)
    return True


def pack_pretrained(name: str, auto_class: Any, destination: Path) -> bool:
    """Copy the pretrained model `name` for `load_pretrained`, and return whether its weights were worth packing."""
    files = [file for pattern in (*WEIGHTS, WEIGHTS_FILE) for file in model_folder(name).glob(pattern)]
    # What another bundle holds may lean on the rest of that bundle, so it is always written afresh.
    is_large = sum(file.stat().st_size for file in files) >= _LEAST_BYTES or is_ours(name)
    copy_model(name, destination, with_weights=not is_large)
    (destination / DESCRIPTION_FILE).unlink(missing_ok=True)
    if is_large:
        network, tokenizer = load_pretrained(name, auto_class)
        tokenizer.save_pretrained(destination)
        save_weights(packed(distinct_weights(network)), destination)
    return is_large


def is_ours(name: str) -> bool:
    """Return whether the pretrained model `name` is a folder that Clausewise wrote."""
    return (Path(name) / WEIGHTS_FILE).is_file()


def _repeated(weights: dict[str, torch.Tensor], sibling: Path, way: str) -> dict[str, list[str]]:
    theirs = safetensors.torch.load_file(sibling / WEIGHTS_FILE)
    return {
        name: [way, their_name]
        for name in sorted(weights)
        if name + SCALES in weights
        for their_name in sorted(theirs)
        if their_name + SCALES in theirs
        and all(torch.equal(weights[name + part], theirs[their_name + part]) for part in (SCALES, ""))
    }
