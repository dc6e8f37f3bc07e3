"""What the segmenters that first find EDUs have in common."""

from collections.abc import Sequence

from segmenter.cutting import EduFinder, segment_many
from segmenter.segmenters.base import Segmenter
from segmenter.units import Unit


class EduSegmenter(Segmenter):
    """Finds each sentence's EDUs with `find_edus`, and keeps the cuts that `conditions` chooses, as `segment` does."""

    def __init__(self, find_edus: EduFinder, conditions: str) -> None:
        self.find_edus, self.conditions = find_edus, conditions

    def units(self, rule_texts: Sequence[str]) -> list[list[Unit]]:
        return segment_many(rule_texts, self.find_edus, self.conditions)

    def edu_starts(self, sentences: Sequence[Sequence[str]]) -> list[list[int]]:
        return self.find_edus(sentences)
