from .cutting import segment, segment_many, units_from_offsets
from .pointer.inference import PointerSegmenter
from .registry import SEGMENTERS
from .segmenters.base import Segmenter, SegmenterSetup
from .units import Unit, rule_id

__all__ = [
    "SEGMENTERS",
    "PointerSegmenter",
    "Segmenter",
    "SegmenterSetup",
    "Unit",
    "rule_id",
    "segment",
    "segment_many",
    "units_from_offsets",
]
