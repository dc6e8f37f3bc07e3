"""A bundle against an earlier release's: python benchmarks/answer_speed.py DEV_FILE BUNDLE RELEASE RELEASE_BUNDLE

RELEASE is a checkout of that release. Each side runs in new processes on one thread, in turns, and is timed by the
processor time that it used.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

PREDICT = "import sys; from pipelines.cli import main; sys.exit(main(sys.argv[1:]))"
FIRST_ANSWER = """
import sys
from model import Reader
text = "You can get the grant if all of these apply:\\n\\n* you are over 60\\n* you own your home\\n* you live in Wales"
answer = Reader.load(sys.argv[1]).answer(text, "Can I get the grant?", "I am 72.", [("Is the house yours?", True)])
assert answer.follow_up, f'Both sides must write a question, and this one said {answer.text}.'
"""
_ROUNDS = 3


def seconds(checkout: Path, code: str, *arguments: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | {"PYTHONPATH": str(checkout), "OMP_NUM_THREADS": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    subprocess.run([sys.executable, "-P", "-c", code, *map(str, arguments)], env=environment, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def report(title: str, ours: float, theirs: float) -> None:
    print(
        f"{title}: {ours:.1f} s against the release's {theirs:.1f} s, or {theirs / ours:.2f} times its speed",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("dev_file", "bundle", "release", "release_bundle"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    sides = [(Path(__file__).parents[1], options.bundle), (options.release, options.release_bundle)]
    rounds = [[seconds(checkout, FIRST_ANSWER, bundle) for checkout, bundle in sides] for _ in range(_ROUNDS)]
    report("A first answer", *map(min, zip(*rounds, strict=True)))
    with tempfile.TemporaryDirectory() as folder:
        command = ["predict", options.dev_file, "--output", Path(folder, "answers.json"), "--bundle"]
        report("predict", *(seconds(checkout, PREDICT, *command, bundle) for checkout, bundle in sides))


if __name__ == "__main__":
    main()
