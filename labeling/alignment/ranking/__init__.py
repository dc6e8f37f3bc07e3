"""Ranks a rule text's units for a question, by words and by meaning. The semantic labeller is built on it."""
