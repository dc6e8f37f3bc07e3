"""A bundle to predictions and their figures."""
