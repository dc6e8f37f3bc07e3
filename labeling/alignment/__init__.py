"""Ties each follow-up question to the words of the rule text that it asks about."""
