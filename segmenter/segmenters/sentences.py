"""`--segmenter sentences`."""

from collections.abc import Sequence

from segmenter.cutting import segment_many
from segmenter.segmenters.base import Segmenter
from segmenter.units import Unit


class SentenceSegmenter(Segmenter):
    """Makes one unit of each title, list item and sentence."""

    def units(self, rule_texts: Sequence[str]) -> list[list[Unit]]:
        return segment_many(rule_texts, edus=None)
