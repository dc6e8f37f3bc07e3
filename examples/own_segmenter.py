"""Plug in your own segmenter, and see how the labels change: python own_segmenter.py [DATA]"""

import re
import subprocess
import sys
from pathlib import Path


def split_at_punctuation(rule_text: str) -> list[tuple[int, int]]:
    """A segmenter is a function from a rule text to its units' (start, end) offsets."""
    return [match.span() for match in re.finditer(r"[^,;.\n]+[,;.]?", rule_text)]


if __name__ == "__main__":
    data = sys.argv[1] if sys.argv[1:] else "sample"
    for name, segmenter in (("builtin", "rules"), ("mine", f"{Path(__file__).resolve()}:split_at_punctuation")):
        options = ["--data", data, "--segmenter", segmenter, "--name", name]
        subprocess.run(["luigi", "--module", "workflow", "BuildLabels", *options], check=True)
    subprocess.run(["clausewise", "diff", "builtin", "mine"], check=True)
