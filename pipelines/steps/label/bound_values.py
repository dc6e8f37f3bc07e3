"""The part of a labeling function's key that its source files do not show: the values that it was made with."""

import functools
import inspect
import types
from collections.abc import Container
from pathlib import Path, PurePath
from typing import Any

from pipelines.engine.store.digests import Digests


def bound_values(start: Any, sources: Container[str]) -> list[str] | None:
    """Return the plain data that `start` holds in containers, partials, closures, defaults and attributes.

    `sources` are the user's files that are in the key already. An object of a class from elsewhere counts by its
    class's name, and a function from elsewhere by its file. None means that a function has no file to go by.
    """
    values, pending, seen = [], [start], dict[int, Any]()
    while pending:
        if isinstance(value := pending.pop(), str | bytes | int | float | PurePath | None):
            values.append(repr(value))
        elif id(value) not in seen:
            seen[id(value)], held = value, _held_by(value, sources)
            values.append(f"{getattr(value, '__qualname__', type(value).__qualname__)} of {len(held)}")
            pending += held
            if inspect.isfunction(value) and (file := value.__code__.co_filename) not in sources:
                if not Path(file).is_file():
                    return None
                values.append(Digests(None).file(Path(file)))
    return values


def _held_by(value: Any, sources: Container[str]) -> list[Any]:
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, list | tuple | set | frozenset):
        return list(value) if isinstance(value, list | tuple) else sorted(value, key=repr)
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if inspect.ismethod(value):
        return [value.__func__, value.__self__]
    if inspect.isfunction(value):
        closure = [cell.cell_contents for cell in value.__closure__ or () if cell != types.CellType()]
        return [closure, value.__defaults__, value.__kwdefaults__]
    if isinstance(value, functools._lru_cache_wrapper):
        return [value.__wrapped__]
    is_users = getattr(inspect.getmodule(type(value)), "__file__", None) in sources
    return [getattr(value, "__dict__", None)] if is_users else []
