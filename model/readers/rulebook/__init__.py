"""The reader that answers from a rulebook."""
