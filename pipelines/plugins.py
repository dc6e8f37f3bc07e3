"""Finds and loads a user's `module:name`."""

import contextlib
import functools
import importlib
import importlib.machinery
import importlib.util
import re
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from clausewise.errors import ClausewiseError, shorten
from pipelines.store.code import user_code
from pipelines.store.digests import Digests

_digests_loaded: dict[Path, str] = {}
_FORM = re.compile(r"(.+):(\w+)")


def is_plugin(value: str) -> bool:
    return bool(_FORM.fullmatch(value)) and not Path(value).exists()


@dataclass(frozen=True)
class Plugin:
    root: Path
    """The folder that the module is imported from."""
    file: Path
    name: str

    @classmethod
    def find(cls, value: str) -> Self:
        """Look in the working folder, then wherever Python imports from. Nothing is imported."""
        found = _FORM.fullmatch(value)
        if not found:
            raise ClausewiseError(f"{shorten(value)} should be module:name, such as my_rules:split.")
        module, name = found.groups()
        if module.endswith(".py") and Path(module).is_file():
            return cls(Path(module).resolve().parent, Path(module).resolve(), name)
        for root in (Path(entry).resolve() for entry in ["", *sys.path]):
            stem = root.joinpath(*module.split("."))
            for file in (stem.parent / f"{stem.name}.py", stem / "__init__.py"):
                if file.is_file():
                    return cls(root, file, name)
        raise ClausewiseError(f"There is no module {module!r} in the working folder or on Python's path.")

    def __str__(self) -> str:
        return f"{self._module}:{self.name}"

    @property
    def _module(self) -> str:
        return ".".join(self.file.relative_to(self.root).with_suffix("").parts).removesuffix(".__init__")

    def load(self) -> Any:
        code = tuple(user_code(self.file, self.root, Digests(None)).items())
        module = _load_module(self.root, self.file, self._module, code)
        if not hasattr(module, self.name):
            raise ClausewiseError(f"{self.file} has nothing named {self.name!r}.")
        return getattr(module, self.name)


@functools.lru_cache(maxsize=8)
def _load_module(root: Path, file: Path, name: str, code: tuple[tuple[str, str], ...]) -> Any:
    """Loads again whenever `code`, the digests of the file and of what it imports, has changed."""
    for path, digest in ((root / path, digest) for path, digest in code):
        if _digests_loaded.get(path) != digest:
            _forget(path, is_stale=path in _digests_loaded)
            _digests_loaded[path] = digest
    # Last on the path and under another name, so that a user's model.py hides nothing of ours.
    if str(root) not in sys.path:
        sys.path.append(str(root))
    module = importlib.util.module_from_spec(importlib.machinery.ModuleSpec(f"_user_{name.replace('.', '_')}", None))
    module.__file__ = str(file)
    module.__package__ = name if file.name == "__init__.py" else name.rpartition(".")[0]
    module.__spec__ = None
    sys.modules[module.__name__] = module
    guarded(lambda: exec(compile(file.read_bytes(), file, "exec"), vars(module)), str(file))()
    return module


def _forget(path: Path, is_stale: bool) -> None:
    # A .pyc records its source's time only to the second, so it can outlive a quick edit.
    compiled = Path(importlib.util.cache_from_source(str(path)))
    with contextlib.suppress(OSError):
        if compiled.stat().st_mtime < path.stat().st_mtime:
            compiled.unlink()
    if is_stale:
        for name in [
            name for name, module in sys.modules.items() if getattr(module, "__dict__", {}).get("__file__") == str(path)
        ]:
            del sys.modules[name]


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
