"""`--segmenter rules`."""

from typing import Self

from segmenter.rules import rule_edus
from segmenter.segmenters.base import SegmenterSetup
from segmenter.segmenters.by_edus import EduSegmenter


class ConnectiveSegmenter(EduSegmenter):
    """Cuts at connectives and punctuation, with no model."""

    @classmethod
    def create(cls, setup: SegmenterSetup) -> Self:
        return cls(rule_edus, setup.conditions)
