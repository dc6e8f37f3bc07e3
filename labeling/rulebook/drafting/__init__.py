"""Reads a rule text's conditions and logic from its wording and layout, with no model."""
