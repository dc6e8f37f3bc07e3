"""Measures, compares and corrects labels."""
