"""BuildLabels on copies of ShARC, each with its own rule texts: python benchmarks/scale.py SHARC_FOLDER [OPTION ...]"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Measured(NamedTuple):
    seconds: float
    megabytes: float
    stages: dict[str, float]

    @property
    def after_ingestion(self) -> float:
        return sum(self.stages.values()) - self.stages["IngestSharc"]


def write_copies(source: Path, path: Path, copies: int) -> int:
    records = [record for file in sorted(source.glob("*.json")) for record in json.loads(file.read_bytes())]
    with path.open("w", encoding="utf-8") as file:
        for copy in range(copies):
            for record in records:
                own = {
                    "utterance_id": f"{record['utterance_id']}-{copy}",
                    "snippet": f"{record['snippet']}\n\nRef {copy}.",
                }
                file.write(json.dumps(record | own) + "\n")
    return copies * len(records)


def measure(data: Path, options: list[str]) -> Measured:
    store = data.parent / "store"
    command = [sys.executable, "-m", "luigi", "--module", "workflow", "BuildLabels", "--segmenter", "rules", *options]
    started = time.perf_counter()
    process = subprocess.Popen([*command, "--data", data, "--out", store], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit("BuildLabels failed.")
    stages = json.loads((store / "latest" / "run.json").read_bytes())["stages"]
    shutil.rmtree(store)
    return Measured(seconds, usage.ru_maxrss / 1024, {stage["task"]: stage["seconds"] for stage in stages})


def describe(name: str, found: Measured, utterances: int) -> None:
    shares = ", ".join(f"{task} {seconds / found.seconds:.0%}" for task, seconds in found.stages.items())
    print(
        f"{name}: {utterances / found.seconds:,.0f} utterances a second, {found.megabytes:.0f} MB; {shares}", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("sharc", type=Path)
    parser.add_argument("--copies", type=int, default=100)
    parser.add_argument("--only", choices=["local", "dask"])
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small.jsonl"), Path(scratch, "large.jsonl")
        few = write_copies(arguments.sharc, small, arguments.copies // 10)
        many = write_copies(arguments.sharc, large, arguments.copies)
        if arguments.only != "dask":
            tenth, whole = measure(small, options), measure(large, options)
            describe(f"{few:,} utterances", tenth, few)
            describe(f"{many:,} utterances", whole, many)
            slower, larger = whole.seconds / tenth.seconds, whole.megabytes / tenth.megabytes
            print(f"Ten times the data: {slower:.1f}-fold time, {larger:.2f}-fold memory")
        if arguments.only != "local":
            one, two = (measure(large, [*options, "--runner", "dask", "--dask-workers", count]) for count in "12")
            describe("One Dask worker", one, many)
            describe("Two Dask workers", two, many)
            sharded, overall = one.after_ingestion / two.after_ingestion, one.seconds / two.seconds
            print(f"Two against one: {sharded:.2f} times after ingestion, {overall:.2f} in all")


if __name__ == "__main__":
    main()
