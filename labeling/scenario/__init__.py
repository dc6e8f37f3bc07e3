"""Weak labels for what a scenario says of each unit, where nobody recorded its evidence."""
