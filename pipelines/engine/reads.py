"""How a stage declares what it reads. Each declaration is a typed attribute, and is part of the stage's key."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

from clausewise.plugins import Plugin

Value = TypeVar("Value")
Content = Path | list[Path] | Plugin | str | None
"""What can be hashed: a file, a folder, some files, a plug-in's code, or a pretrained model's revision."""


class Read(Generic[Value]):
    """Like a property: `compute` is called with the stage."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self.compute = compute

    def __get__(self, stage: Any, owner: type) -> Value:
        return self if stage is None else self.compute(stage)  # type: ignore[return-value]

    @classmethod
    def values_of(cls, stage: object) -> dict[str, Any]:
        """The value of each of a stage's declarations of this kind."""
        owner: Any = type(stage)
        kind: Any = cls
        return {name: getattr(stage, name) for name in _declared(owner, kind)}


class Setting(Read[Value]):
    """Decorates a method that gives a JSON value. The value is part of the key."""


class Input(Read[Value]):
    """Decorates a method that gives `Content`, or a dict of it by name. The content is part of the key."""


def option(name: str) -> Setting[Any]:
    """Declares that a stage reads this option of the command."""
    return Setting(lambda stage: stage.options[name])


def product(maker: type, name: str) -> Input[Path]:
    """Declares that a stage reads the file or folder `name` that the upstream stage `maker` made."""
    return Input(lambda stage: stage.product(maker, name))


@functools.cache
def _declared(owner: type, kind: type) -> list[str]:
    attributes = {name: value for base in reversed(owner.__mro__) for name, value in vars(base).items()}
    return [name for name, value in attributes.items() if isinstance(value, kind)]
