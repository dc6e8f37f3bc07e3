"""One folder for each step. Its `tasks.py` declares the cached stages, and the other modules do their work."""
