"""Writes follow-up questions for any reader: the span extractor, the choice of span, and the rephraser."""
