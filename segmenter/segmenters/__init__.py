"""Segmenters cut rule texts into units. `base` has the protocol; `segmenter.registry` has the names."""
