from .cutting import segment, segment_many, units_from_offsets
from .pointer import PointerSegmenter
from .units import Unit, rule_id

__all__ = ["PointerSegmenter", "Unit", "rule_id", "segment", "segment_many", "units_from_offsets"]
