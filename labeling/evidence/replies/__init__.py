"""Reads a person's reply to a yes-or-no question: by its plain words, then its numbers, then its meaning."""
