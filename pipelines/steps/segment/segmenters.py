"""Loads the segmenter that --segmenter chose."""

from collections.abc import Container, Sequence
from pathlib import Path

from clausewise.errors import ClausewiseError, shorten
from clausewise.plugins import Plugin
from pipelines.formats.units_file import read_units_file
from segmenter.segmenters.base import Segmenter, SegmenterSetup
from segmenter.segmenters.making import make_segmenter
from segmenter.units import Span, rule_id


def load_segmenter(
    plugin: Plugin | None,
    path: Path | None,
    conditions: str = "split",
    device: str = "auto",
    rule_ids: Container[str] | None = None,
) -> Segmenter:
    """`plugin` and `path` are a `SegmenterChoice`'s. Of a units file, only the rows for `rule_ids` are kept."""
    if plugin:
        return make_segmenter(plugin.load(), SegmenterSetup(conditions, device, path), str(plugin))
    assert path is not None
    return UnitsFile(path, rule_ids)


class UnitsFile(Segmenter):
    """Looks up each rule text's units in a file, by `rule_id`."""

    def __init__(self, path: Path, rule_ids: Container[str] | None = None) -> None:
        self._path, self._offsets = path, read_units_file(path, rule_ids)

    @property
    def name(self) -> str:
        return str(self._path)

    def offsets(self, rule_texts: Sequence[str]) -> list[list[Span]]:
        for text in rule_texts:
            if rule_id(text) not in self._offsets:
                raise ClausewiseError(
                    f"{self._path} has no units for the rule text {rule_id(text)}, {shorten(text)}. Add them."
                )
        return [self._offsets[rule_id(text)] for text in rule_texts]

    def edu_starts(self, sentences: Sequence[Sequence[str]]) -> list[list[int]]:
        raise ClausewiseError("A units file cannot be scored on an EDU corpus: it holds only its own rule texts.")
