"""`--segmenter pointer`, or a trained segmenter's folder."""

from typing import Self

from clausewise.errors import ClausewiseError
from segmenter.pointer.inference import PointerSegmenter
from segmenter.segmenters.base import SegmenterSetup
from segmenter.segmenters.by_edus import EduSegmenter


class TrainedSegmenter(EduSegmenter):
    """Cuts where the pointer network in `setup.folder` finds EDUs."""

    @classmethod
    def create(cls, setup: SegmenterSetup) -> Self:
        if setup.folder is None:
            raise ClausewiseError("The pointer segmenter needs the folder of a trained network.")
        return cls(PointerSegmenter.load(setup.folder, setup.device), setup.conditions)
