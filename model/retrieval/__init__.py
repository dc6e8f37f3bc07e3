"""Finds the rule text that a question is about."""
