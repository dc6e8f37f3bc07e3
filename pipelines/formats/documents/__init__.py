"""Documents to rule texts. Each format's module gives a file's blocks, and `sections.py` cuts them at the headings."""
