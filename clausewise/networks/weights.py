"""A network's weights file. A large matrix may be *packed*: a byte for each weight, and a scale for each 64."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch.overrides import TorchFunctionMode

WEIGHTS_FILE = "weights.safetensors"
SCALES = ":scales"
"""Ends the name of a packed matrix's scales."""

_GROUP = 64
_LEAST_PACKED = 100_000
_LEAST_VOCABULARY = 2_000
_RANDOM_FILLS = frozenset({"normal_", "uniform_", "kaiming_uniform_", "xavier_uniform_", "trunc_normal_"})


def distinct_weights(network: torch.nn.Module) -> dict[str, torch.Tensor]:
    """Return the weights by name. Tied ones come once, under the first name in the alphabet."""
    weights = network.state_dict(keep_vars=True)
    names = {id(weights[name]): name for name in sorted(weights, reverse=True)}.values()
    return {name: weights[name].detach().cpu().contiguous() for name in names}


def save_weights(weights: dict[str, torch.Tensor], folder: Path) -> None:
    """Write the weights file into `folder`, which must have its config.json already."""
    safetensors.torch.save_file(weights, folder / WEIGHTS_FILE)
    shutil.copymode(folder / "config.json", folder / WEIGHTS_FILE)  # safetensors ignores the umask, and writes 0600.


def packed(weights: Mapping[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """Return the weights with each large matrix rounded to 255 steps, up to the largest weight of each group."""
    stored = dict(weights)
    for name, weight in weights.items():
        size = weight.numel()
        if weight.is_floating_point() and weight.ndim == 2 and size >= _LEAST_PACKED and size % _GROUP == 0:
            groups = weight.float().reshape(-1, _GROUP)
            scales = groups.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
            stored[name], stored[name + SCALES] = (groups / scales).round_().to(torch.int8).view(weight.shape), scales
    return stored


def filled_network(
    build: Callable[[], torch.nn.Module],
    folder: Path,
    shared: Mapping[str, list[str]] | None = None,
    is_frozen: bool = True,
) -> Any:
    """Return the network that `build` makes, with the weights in `folder`. Raise `ValueError` unless they fit it.

    `shared` gives, for each weight that another network holds, that one's folder, from the parent of this one, and its
    name there.
    A network that `is_frozen` will not be trained, so its vocabulary's vectors stay packed in memory.
    """
    with _WithoutRandomFills():
        network = build()
    targets = network.state_dict(keep_vars=True)
    unfilled = {id(target): name for name, target in targets.items()}
    for name, values, scales in _stored(folder, shared or {}):
        if name not in targets or targets[name].shape != values.shape:
            raise ValueError(f"{name} does not fit the network")
        target = targets[name]
        unfilled.pop(id(target), None)
        if scales is None:
            target.data.copy_(values)
        elif is_frozen and (places := _lookups_of(target, network, targets)):
            # Copies, since what safetensors gives is mapped to a file that may yet be overwritten.
            table = _PackedEmbedding(values.clone(), scales.clone())
            for place in places:
                network.set_submodule(place, table)
        else:
            target.data.copy_(values).view(len(scales), -1).mul_(scales)
    if unfilled:
        raise ValueError(f"{min(unfilled.values())} is missing")
    return network


class _PackedEmbedding(torch.nn.Module):
    """Unpacks only the rows that are looked up. A vocabulary is over half of a small network, and little is used."""

    def __init__(self, values: torch.Tensor, scales: torch.Tensor) -> None:
        super().__init__()
        self.values = torch.nn.Buffer(values.view(len(values), -1, _GROUP), persistent=False)
        self.scales = torch.nn.Buffer(scales.view(len(values), -1, 1), persistent=False)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return (self.values[ids] * self.scales[ids]).flatten(-2)

    @property
    def weight(self) -> torch.Tensor:
        return (self.values * self.scales).flatten(-2)

    def _save_to_state_dict(self, destination: Any, prefix: str, keep_vars: bool) -> None:
        destination[prefix + "weight"] = self.weight


def _lookups_of(weight: torch.Tensor, network: torch.nn.Module, weights: Mapping[str, torch.Tensor]) -> list[str]:
    """The modules that hold `weight`, if it is a vocabulary's vectors and they do nothing but look them up."""
    places = [name.rpartition(".")[0] for name, other in weights.items() if other is weight]
    is_vocabulary = len(weight) >= _LEAST_VOCABULARY and weight.size(1) % _GROUP == 0
    return places if is_vocabulary and all(type(network.get_submodule(p)) is torch.nn.Embedding for p in places) else []


def _stored(folder: Path, shared: Mapping[str, list[str]]) -> Iterator[tuple[str, torch.Tensor, torch.Tensor | None]]:
    with safetensors.safe_open(folder / WEIGHTS_FILE, "pt") as file:
        names = file.keys()
        yield from ((name, *_read(file, name)) for name in names if not name.endswith(SCALES))
    for name, (sibling, its_name) in shared.items():
        with safetensors.safe_open(folder / ".." / sibling / WEIGHTS_FILE, "pt") as file:
            yield name, *_read(file, its_name)


def _read(file: Any, name: str) -> tuple[torch.Tensor, torch.Tensor | None]:
    values = file.get_tensor(name)
    return values, file.get_tensor(name + SCALES) if values.dtype == torch.int8 else None


class _WithoutRandomFills(TorchFunctionMode):
    """Drawing weights that are about to be overwritten would take most of a load's time."""

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(function, "__name__", None) in _RANDOM_FILLS:
            return args[0] if args else kwargs["tensor"]
        return function(*args, **kwargs or {})
