"""BuildLabels on copies of ShARC, each with its own rule texts: python benchmarks/scale.py FOLDER [OPTION ...]

If FOLDER holds documents and no JSON, it is SegmentRules on copies of those.
"""

import argparse
import functools
import json
import os
import re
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


def write_documents(source: Path, folder: Path, copies: int) -> int:
    """A page's copy gets its own words. A PDF's or a Word file's is read like the first, and then found a repeat."""
    files = [file for file in sorted(source.iterdir()) if file.is_file()]
    folder.mkdir()
    for copy in range(copies):
        for file in files:
            own = b" the %d " % copy if file.suffix in (".html", ".md", ".txt") else b" the "
            (folder / f"{copy}-{file.name}").write_bytes(file.read_bytes().replace(b" the ", own))
    return copies * len(files)


def write_copies(source: Path, path: Path, copies: int, rewords: bool) -> int:
    """With `rewords`, no two copies share a sentence that has "the" or "you", so models must read them all."""
    records = [record for file in sorted(source.glob("*.json")) for record in json.loads(file.read_bytes())]
    with path.open("w", encoding="utf-8") as file:
        for copy in range(copies):
            for record in records:
                if rewords:
                    record = json.loads(re.sub(r" (the|you) ", rf" \1 ({copy}) ", json.dumps(record)))
                own = {
                    "utterance_id": f"{record['utterance_id']}-{copy}",
                    "snippet": f"{record['snippet']}\n\nRef {copy}.",
                }
                file.write(json.dumps(record | own) + "\n")
    return copies * len(records)


def measure(data: Path, options: list[str]) -> Measured:
    store, task = data.parent / "store", "SegmentRules" if data.is_dir() else "BuildLabels"
    command = [sys.executable, "-m", "luigi", "--module", "workflow", task, "--segmenter", "rules", *options]
    started = time.perf_counter()
    process = subprocess.Popen([*command, "--data", data, "--out", store], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit(f"{task} failed.")
    stages = json.loads((store / "latest" / "run.json").read_bytes())["stages"]
    shutil.rmtree(store)
    return Measured(seconds, usage.ru_maxrss / 1024, {stage["task"]: stage["seconds"] for stage in stages})


def describe(name: str, found: Measured, items: int) -> None:
    shares = ", ".join(f"{task} {seconds / found.seconds:.0%}" for task, seconds in found.stages.items())
    print(f"{name}: {items / found.seconds:,.1f} a second, {found.megabytes:.0f} MB; {shares}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("source", type=Path)
    parser.add_argument("--copies", type=int, default=100)
    parser.add_argument("--only", choices=["local", "dask"])
    parser.add_argument("--cluster-sizes", nargs="+", default=["1", "2"])
    parser.add_argument("--reword", action="store_true", help="give each copy of the records its own sentences")
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        has_records = any(arguments.source.glob("*.json"))
        write_records = functools.partial(write_copies, rewords=arguments.reword)
        write, suffix, items = (
            (write_records, ".jsonl", "utterances") if has_records else (write_documents, "", "files")
        )
        small, large = Path(scratch, f"small{suffix}"), Path(scratch, f"large{suffix}")
        few, many = (
            write(arguments.source, small, arguments.copies // 10),
            write(arguments.source, large, arguments.copies),
        )
        if arguments.only != "dask":
            tenth, whole = measure(small, options), measure(large, options)
            describe(f"{few:,} {items}", tenth, few)
            describe(f"{many:,} {items}", whole, many)
            slower, larger = whole.seconds / tenth.seconds, whole.megabytes / tenth.megabytes
            print(f"Ten times the data: {slower:.1f}-fold time, {larger:.2f}-fold memory")
        first = None
        for count in arguments.cluster_sizes if arguments.only != "local" else ():
            found = measure(large, [*options, "--runner", "dask", "--dask-workers", count])
            describe(f"Dask, with {count}", found, many)
            if first:
                sharded, overall = first.after_ingestion / found.after_ingestion, first.seconds / found.seconds
                print(f"Against the first cluster: {sharded:.2f} times after ingestion, {overall:.2f} in all")
            first = first or found


if __name__ == "__main__":
    main()
