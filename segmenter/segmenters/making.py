"""Makes a segmenter from a built-in's class, or from a user's class or function."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from clausewise.clashes import PACKAGES
from clausewise.errors import ClausewiseError, shorten
from clausewise.plugins import guarded
from segmenter.segmenters.base import Segmenter, SegmenterSetup
from segmenter.units import Span


def make_segmenter(source: Any, setup: SegmenterSetup, name: str | None = None) -> Segmenter:
    """Return a segmenter that is ready to cut. `name` is what messages call a user's.

    `source` is a subclass of `Segmenter`, an instance of one, or a function from a rule text to (start, end) pairs.
    """
    segmenter_class = source if isinstance(source, type) else type(source)
    name = name or (source.name if isinstance(source, Segmenter) else getattr(source, "__name__", shorten(source)))
    if not issubclass(segmenter_class, Segmenter):
        if not callable(source) or isinstance(source, type):
            raise ClausewiseError(
                f"{name} should be a function from a rule text to (start, end) pairs, or a subclass of "
                f"segmenter.Segmenter, not {shorten(source)}."
            )
        cut_one = guarded(lambda text: _listed(source(text)), name)
        return _UserSegmenter(lambda texts: map(cut_one, texts), name)
    if segmenter_class.__module__.partition(".")[0] in PACKAGES:
        return source.create(setup) if source is segmenter_class else source
    segmenter = guarded(lambda: source.create(setup), name)() if source is segmenter_class else source
    if not isinstance(segmenter, Segmenter):
        raise ClausewiseError(f"The create method of {name} should return the segmenter, not {shorten(segmenter)}.")
    # A subclass of a built-in has `units` in place of `offsets`. What it gives is checked all the same.
    cut = segmenter.offsets if segmenter_class.units is Segmenter.units else segmenter.units
    if segmenter_class.units is Segmenter.units and segmenter_class.offsets is Segmenter.offsets:
        raise ClausewiseError(f"The segmenter {name} needs a method offsets(self, rule_texts).")
    user_segmenter = _UserSegmenter(guarded(lambda texts: [_listed(offsets) for offsets in cut(texts)], name), name)
    if segmenter_class.edu_starts is not Segmenter.edu_starts:
        user_segmenter.find_edus = guarded(segmenter.edu_starts, name)
    return user_segmenter


class _UserSegmenter(Segmenter):
    """A user's code, with its offsets checked and its failures named."""

    def __init__(self, cut: Callable[[Sequence[str]], Iterable[Iterable[Span]]], name: str) -> None:
        self._cut, self._name = cut, name
        self.find_edus: Callable[[Sequence[Sequence[str]]], list[list[int]]] = super().edu_starts

    @property
    def name(self) -> str:
        return self._name

    def offsets(self, rule_texts: Sequence[str]) -> Iterable[Iterable[Span]]:
        return self._cut(rule_texts)

    def edu_starts(self, sentences: Sequence[Sequence[str]]) -> list[list[int]]:
        return self.find_edus(sentences)


def _listed(offsets: Any) -> Any:
    """A generator fails only once it is read, so it is read while failures are still being named."""
    return list(offsets) if isinstance(offsets, Iterable) else offsets
