"""Finds the rule text for a dialogue that names none, and scores that search."""
