"""Rulebooks: their file, their drafting and their reader."""
