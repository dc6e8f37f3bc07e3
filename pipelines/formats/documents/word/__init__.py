"""Word files: rewritten as Word shows them, and then read as HTML."""
