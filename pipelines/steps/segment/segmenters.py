"""Each kind of --segmenter, as one function from rule texts to their units."""

import functools
from collections.abc import Callable, Container, Iterable, Sequence
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError, shorten
from clausewise.plugins import Plugin, guarded
from pipelines.formats.units_file import read_units_file
from segmenter.cutting import segment_many, units_from_offsets
from segmenter.units import Unit, rule_id

Segmenter = Callable[[Sequence[str]], list[list[Unit]]]


def make_segmenter(
    kind: str, source: Any, conditions: str = "split", device: str = "auto", wanted: Container[str] | None = None
) -> Segmenter:
    """`kind` and `source` are as `segmenter_choice` gives them. Of a units file, only the `wanted` ids are kept."""
    if kind == "sentences":
        return functools.partial(segment_many, edus=None)
    if kind == "rules":
        return functools.partial(segment_many, conditions=conditions)
    if kind == "pointer":
        return functools.partial(segment_many, edus=load_pointer(source, device), conditions=conditions)
    return _from_function(source) if kind == "function" else _from_file(source, wanted)


def load_pointer(folder: Path, device: str) -> Any:
    from segmenter.pointer import PointerSegmenter

    return PointerSegmenter.load(folder, device)


def _from_function(plugin: Plugin) -> Segmenter:
    function = plugin.load()

    def offsets(text: str) -> Any:
        found = function(text)
        return list(found) if isinstance(found, Iterable) else found  # A generator fails only once it is read.

    return _checked(guarded(offsets, str(plugin)), str(plugin))


def _from_file(path: Path, wanted: Container[str] | None) -> Segmenter:
    known = read_units_file(path, wanted)

    def offsets(text: str) -> Any:
        if rule_id(text) not in known:
            raise ClausewiseError(f"{path} has no units for the rule text {rule_id(text)}, {shorten(text)}. Add them.")
        return known[rule_id(text)]

    return _checked(offsets, str(path))


def _checked(offsets: Callable[[str], Any], name: str) -> Segmenter:
    def units(text: str) -> list[Unit]:
        found = offsets(text)
        try:
            return units_from_offsets(text, found)
        except ClausewiseError as error:
            raise ClausewiseError(f"{name}, on the rule text {rule_id(text)}, {shorten(text, 50)}: {error}") from None

    return lambda texts: [units(text) for text in texts]
