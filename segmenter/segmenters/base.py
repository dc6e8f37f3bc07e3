"""What every segmenter is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from clausewise.errors import ClausewiseError, shorten
from segmenter.cutting import units_from_offsets
from segmenter.units import Span, Unit, rule_id


@dataclass(frozen=True)
class SegmenterSetup:
    """The options that a segmenter is made with. It may ignore any of them."""

    conditions: str = "split"
    """`--conditions`: which of the cuts between EDUs to keep."""
    device: str = "auto"
    """`--device`: where a network runs."""
    folder: Path | None = None
    """Where a trained built-in segmenter's files are."""


class Segmenter:
    """Cuts rule texts into units. Subclass it and write `offsets`."""

    @classmethod
    def create(cls, setup: SegmenterSetup) -> Self:
        """Return a segmenter that is ready to cut: the place to load a model. By default, `cls()`."""
        return cls()

    @property
    def name(self) -> str:
        """What messages call it."""
        return type(self).__name__

    def offsets(self, rule_texts: Sequence[str]) -> Iterable[Iterable[Span]]:
        """Return, for each text in order, the (start, end) of its units."""
        raise ClausewiseError(f"The segmenter {self.name} needs a method offsets(self, rule_texts).")

    def units(self, rule_texts: Sequence[str]) -> list[list[Unit]]:
        """Return each text's units: its `offsets`, checked and completed by `units_from_offsets`."""
        offsets_by_text = list(self.offsets(rule_texts))
        if len(offsets_by_text) != len(rule_texts):
            raise ClausewiseError(
                f"{self.name} gave {len(offsets_by_text)} lists of offsets for {len(rule_texts)} rule texts. "
                "It should give one for each."
            )
        units = []
        for text, offsets in zip(rule_texts, offsets_by_text, strict=True):
            try:
                units.append(units_from_offsets(text, offsets))
            except ClausewiseError as error:
                where = f"{self.name}, on the rule text {rule_id(text)}, {shorten(text, 50)}"
                raise ClausewiseError(f"{where}: {error}") from None
        return units

    def edu_starts(self, sentences: Sequence[Sequence[str]]) -> list[list[int]]:
        """Return, for each sentence's words, the indices of those that begin an EDU, to be scored on an EDU corpus.

        By default, those that begin a unit.
        """
        texts = [" ".join(word.replace(" ", "_") for word in words) for words in sentences]
        cut_texts = zip(texts, self.units(texts), strict=True)
        return [sorted({text.count(" ", 0, unit.start) for unit in units}) for text, units in cut_texts]
