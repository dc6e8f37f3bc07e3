"""A bundle's speed against an earlier release's: python benchmarks/against_release.py BUNDLE CHECKOUT ITS_BUNDLE DATA

CHECKOUT is that release's source, and DATA a file for `predict`, whose answers go to ours.json and theirs.json.
"""

import os
import resource
import subprocess
import sys
from pathlib import Path

_ANSWER = """
import sys
from model import Reader
rule_text = "You can get the grant if you own your home and are not a student."
Reader.load(sys.argv[1]).answer(rule_text, "Can I get the grant?", {})
"""
_PREDICT = "from pipelines.cli.main import main; main()"
FIRST_ANSWERS = {
    "A first answer": "",
    "With a scenario, and a turn in other words": "'I bought my flat.', [('Are you at university?', False)]",
}


def processor_seconds(checkout: Path, *arguments: object) -> float:
    environment = os.environ | {"PYTHONPATH": str(checkout), "OMP_NUM_THREADS": "1"}
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, "-P", "-c", *map(str, arguments)], env=environment, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main(bundle: Path, checkout: Path, its_bundle: Path, data: Path | None = None) -> None:
    sides = {"ours": (Path(__file__).resolve().parents[1], bundle), "theirs": (checkout.resolve(), its_bundle)}
    for name, more in FIRST_ANSWERS.items():
        rounds = [[processor_seconds(code, _ANSWER.format(more), b) for code, b in sides.values()] for _ in range(2)]
        ours, theirs = map(min, zip(*rounds, strict=True))
        print(f"{name}: {theirs / ours:.2f} times as fast ({ours:.1f} s)", flush=True)
    if data:
        ours, theirs = (
            processor_seconds(code, _PREDICT, "predict", data, "--bundle", folder, "--output", f"{side}.json")
            for side, (code, folder) in sides.items()
        )
        print(f"predict: {theirs / ours:.2f} times as fast ({ours:.0f} s)")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
