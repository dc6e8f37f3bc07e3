"""Labellers tie questions to the words of a rule text. `base` has the protocol; `labeling.registry` has the names."""
