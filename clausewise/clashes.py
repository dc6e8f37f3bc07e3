"""Notices when a user's own `model.py`, `workflow.py` or the like hides one of our packages."""

import importlib.util
import sys
import warnings
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("clausewise", "segmenter", "labeling", "model", "pipelines", "workflow")
"""Our top-level names. Each imports only those before it."""


def check_clashes(importer: str) -> None:
    """Raise ImportError if a package that `importer` needs is hidden, and warn if another of ours is."""
    for name in PACKAGES:
        if path := _hiding(name):
            message = (
                f"{path} hides Clausewise's own {name!r}, since Python finds it first. "
                f"Rename it, for example to my_{path.name}."
            )
            if PACKAGES.index(name) < PACKAGES.index(importer):
                raise ImportError(message, name=name, path=str(path))
            warnings.warn(message, stacklevel=1)


def _hiding(name: str) -> Path | None:
    """The file or folder that `import name` gives, unless it is ours."""
    spec = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else importlib.util.find_spec(name)
    place = spec and next(iter(spec.submodule_search_locations or ()), spec.origin)
    return Path(place) if place and Path(place).resolve().parent != ROOT else None
