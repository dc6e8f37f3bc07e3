"""Finds and loads a `module:name`: a reader, labeller, segmenter, format or function, whether ours or a user's."""

import functools
import importlib
import importlib.machinery
import re
import sys
import traceback
import types
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from clausewise.clashes import PACKAGES, ROOT
from clausewise.errors import ClausewiseError, shorten
from clausewise.source_code import Module, find_module, module_code

_FORM = re.compile(r"(.+):(\w+)")


def is_plugin(value: str) -> bool:
    """Whether an option's value has the form `module:name`, and is not the path of a file."""
    return bool(_FORM.fullmatch(value)) and not Path(value).exists()


@dataclass(frozen=True)
class Plugin:
    """An object in a module, located but not yet imported. Among a stage's inputs, its code is part of the key."""

    module: Module
    name: str
    files: tuple[Path, ...] = ()
    """The data that it is known to read, whose content is part of the key too."""

    @classmethod
    def find(cls, value: str, roots: Sequence[Path] | None = None) -> Self:
        """From `module:name` or `path/to/file.py:name`. It looks in the working folder, then on Python's path."""
        parts = _FORM.fullmatch(value)
        if not parts:
            raise ClausewiseError(f"{shorten(value)} should be module:name, such as my_rules:split.")
        place, name = parts.groups()
        if place.endswith(".py") and Path(place).is_file():
            return cls(Module(Path(place).resolve().parent, Path(place).resolve()), name)
        if module := find_module(place, roots or [*(Path(entry).resolve() for entry in ["", *sys.path]), ROOT]):
            return cls(module, name)
        raise ClausewiseError(f"There is no module {place!r} in the working folder or on Python's path.")

    def __str__(self) -> str:
        return f"{self.module.name}:{self.name}"

    @property
    def is_built_in(self) -> bool:
        """Whether it comes with Clausewise."""
        return self.module.is_ours

    def load(self, afresh: bool = False) -> Any:
        """The object. A user's module is loaded afresh whenever it, or a file that it imports, has been edited."""
        if afresh:
            _loaded.pop(self.module, None)
        if self.is_built_in:
            loaded = importlib.import_module(self.module.name)
        else:
            loaded = _load_user_module(self.module, frozenset(module_code(self.module).items()))
        if not hasattr(loaded, self.name):
            raise ClausewiseError(f"{self.module.file} has nothing named {self.name!r}.")
        return getattr(loaded, self.name)


@dataclass(frozen=True)
class Registry:
    """One table of names. Each built-in is a `module:name`, just as a user's is."""

    kind: str
    """What the table holds, which is also the name of its option: `reader` for --reader."""
    built_in: Mapping[str, str]
    others: Sequence[str] = ()
    """Names that the option takes too, and that are not plug-ins."""

    @property
    def names(self) -> list[str]:
        """The names of the built-ins."""
        return list(self.built_in)

    def find(self, value: str) -> Plugin:
        """From a built-in's name or a user's `module:name`. Nothing is imported."""
        if value in self.built_in:
            return Plugin.find(self.built_in[value], [ROOT])
        if _FORM.fullmatch(value):
            return Plugin.find(value)
        names = ", ".join([*self.names, *self.others])
        raise ClausewiseError(
            f"--{self.kind} cannot be {shorten(value)}. Choose from {names}, or pass your module:name."
        )


class _SourceLoader(importlib.machinery.SourceFileLoader):
    """A .pyc records its source's time only to the second, so it can outlive an edit. This loader reads none."""

    def get_code(self, fullname: str) -> types.CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class _UserFinder:
    """Has Python import the files that we have hashed from their source, also where a function imports them late."""

    def __init__(self) -> None:
        self.files: dict[str, Path] = {}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        spec = importlib.machinery.PathFinder.find_spec(name, path) if name in self.files else None
        if spec is None or spec.origin is None or Path(spec.origin).resolve() != self.files[name].resolve():
            return None
        spec.loader = _SourceLoader(name, spec.origin)
        return spec


_FINDER = _UserFinder()
_loaded: dict[Module, tuple[frozenset[tuple[Module, str]], types.ModuleType]] = {}
"""Each user's module that was loaded, with the code that it had then."""


def _load_user_module(module: Module, code: frozenset[tuple[Module, str]]) -> types.ModuleType:
    if module in _loaded and _loaded[module][0] == code:
        return _loaded[module][1]
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
    # An unchanged file goes too, since it may hold values from a changed one.
    for imported, _ in code:
        if imported.name.partition(".")[0] not in PACKAGES:
            _FINDER.files[imported.name] = imported.file
            file = getattr(sys.modules.get(imported.name), "__file__", None)
            if file and Path(file).resolve() == imported.file.resolve():
                del sys.modules[imported.name]
    importlib.invalidate_caches()
    # Last on the path and under another name, so that a user's model.py hides nothing of ours.
    if str(module.root) not in sys.path:
        sys.path.append(str(module.root))
    loaded = types.ModuleType(f"_user_{module.name.replace('.', '_')}")
    loaded.__file__ = str(module.file)
    loaded.__package__ = module.name if module.file.name == "__init__.py" else module.name.rpartition(".")[0]
    sys.modules[loaded.__name__] = loaded
    guarded(lambda: exec(compile(module.file.read_bytes(), module.file, "exec"), vars(loaded)), str(module.file))()
    _loaded[module] = code, loaded
    return loaded


def guarded(function: Callable[..., Any], name: str) -> Callable[..., Any]:
    """The function, with a failure inside it turned into a message that says where."""

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            given = f" on {shorten(arguments[-1])}" if arguments else ""
            raise ClausewiseError(f"{name} raised {error!r}{given}, at {frame.filename}:{frame.lineno}.") from error

    return call
