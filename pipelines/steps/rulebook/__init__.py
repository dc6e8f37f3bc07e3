"""Drafts a rulebook from documents or records."""
