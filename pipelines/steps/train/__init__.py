"""Labels to a reader's bundle."""
