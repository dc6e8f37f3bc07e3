"""A rulebook's YAML: reading it, checking it and writing it."""
