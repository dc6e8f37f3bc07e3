"""Data files to utterances."""
