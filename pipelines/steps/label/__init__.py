"""Utterances and units to alignments and labels."""
