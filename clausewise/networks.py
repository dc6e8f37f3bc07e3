"""Stores trained networks as safetensors and JSON, so that loading one never runs code."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
import transformers

from clausewise.deberta import narrow_relative_attention
from clausewise.errors import ClausewiseError
from clausewise.pretrained import load_tokenizer
from clausewise.settings import TrainingSettings
from clausewise.versions import read_description, write_description

WEIGHTS_FILE = "weights.safetensors"


def choose_device(name: str = "auto") -> torch.device:
    """Return the torch device called `name`. `auto` is the GPU if there is one, and else the CPU."""
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).partition("\n")[0]
        raise ClausewiseError(f"The device {name!r} cannot be used ({cause}). Try --device auto.") from error


def save_network(
    folder: Path, kind: str, network: torch.nn.Module, config: Any, tokenizer: Any, settings: TrainingSettings
) -> None:
    """Write a network's weights, transformers config, tokenizer and settings to `folder`, marked as a `kind`."""
    write_description(folder, kind, settings=asdict(settings))
    config.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    # Tied weights are stored once. save_model would also list them, in an order that differs from run to run.
    weights = network.state_dict(keep_vars=True)
    names = {id(weights[name]): name for name in sorted(weights, reverse=True)}.values()
    distinct = {name: weights[name].detach().cpu().contiguous() for name in names}
    safetensors.torch.save_file(distinct, folder / WEIGHTS_FILE)


def load_network(
    folder: Path, kind: str, build: Callable[[Any, dict[str, Any]], torch.nn.Module], device: str
) -> tuple[Any, Any, dict[str, Any]]:
    """Return the network, tokenizer and settings that `save_network` wrote, with the network on `device`.

    `build` makes an empty network from the stored config and settings.
    """
    description, target = read_description(folder, kind), choose_device(device)
    try:
        settings = description["settings"]
        network = build(transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False), settings)
        safetensors.torch.load_model(network, folder / WEIGHTS_FILE)
        tokenizer = load_tokenizer(folder)
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, safetensors.SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ClausewiseError(f"The {kind} in {folder} is damaged or incomplete: {cause}") from error
    narrow_relative_attention(network)
    return network.to(target).eval(), tokenizer, settings
