"""A rule as conditions and logic, and the dialogues that follow from it."""
