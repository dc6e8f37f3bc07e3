"""What a value of --segmenter means."""

from dataclasses import dataclass
from pathlib import Path

from clausewise.errors import ClausewiseError, shorten
from clausewise.plugins import Plugin, is_plugin
from segmenter.registry import SEGMENTERS

_TRAINED = "pointer"
"""The one built-in that has a training stage."""


@dataclass(frozen=True)
class SegmenterChoice:
    """A segmenter, located but not yet loaded."""

    kind: str
    """What a bundle records: a name in `SEGMENTERS`, `function` for a user's code, or `file` for a units file."""
    plugin: Plugin | None = None
    """Its code. A units file has none."""
    path: Path | None = None
    """A trained segmenter's folder, or the units file."""

    @property
    def needs_training(self) -> bool:
        """Whether it is the pointer network, and no trained one was named."""
        return self.kind == _TRAINED and self.path is None

    @property
    def user_part(self) -> Plugin | Path | None:
        """The user's code or units file, which a bundle does not hold. None for a built-in."""
        return None if self.kind in SEGMENTERS.names else self.plugin or self.path


def segmenter_choice(value: str) -> SegmenterChoice:
    """From a built-in's name, a user's `module:name`, a trained segmenter's folder, or a units file."""
    if value in SEGMENTERS.names or is_plugin(value):
        return SegmenterChoice(value if value in SEGMENTERS.names else "function", SEGMENTERS.find(value))
    path = Path(value).expanduser().absolute()
    if not path.exists():
        names = ", ".join(SEGMENTERS.names)
        raise ClausewiseError(f"--segmenter {shorten(value)} is not {names}, module:name or a path that exists.")
    if path.is_file() or any(path.glob("*.parquet")):
        return SegmenterChoice("file", path=path)
    return SegmenterChoice(_TRAINED, SEGMENTERS.find(_TRAINED), path)
