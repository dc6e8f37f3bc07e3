"""Plug in your own labeller, and see how the labels change: python own_labeler.py [DATA]"""

import re
import subprocess
import sys
from pathlib import Path

from labeling import Labeler, Rule


def long_words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.lower()))


class SharedWords(Labeler):
    """Ties a question to the unit that has most of its long words, and abstains if none has any."""

    def locate(self, rule: Rule, question: str) -> tuple[int, int] | None:
        asked = long_words(question)
        shared = {unit: len(asked & long_words(rule.text[unit.start : unit.end])) for unit in rule.units}
        best = max(reversed(rule.units), key=shared.get)  # A tie goes to the later unit, and so not to the title.
        return (best.start, best.end) if shared[best] else None


if __name__ == "__main__":
    data = sys.argv[1] if sys.argv[1:] else "sample"
    for name, labeler in (("builtin", "combined"), ("mine", f"{Path(__file__).resolve()}:SharedWords")):
        options = ["--data", data, "--segmenter", "rules", "--labeler", labeler, "--name", name]
        subprocess.run(["luigi", "--module", "workflow", "BuildLabels", *options], check=True)
    subprocess.run(["clausewise", "diff", "builtin", "mine"], check=True)
