"""A turn of `ask` once loaded, with a scenario to read and a question to write: python benchmarks/ask_turn.py RUN"""

import statistics
import sys
import time
from pathlib import Path

from labeling import Utterance
from model import Reader
from pipelines.tables.shards import read_rows, shard_files

if __name__ == "__main__":
    run = Path(sys.argv[1])
    rows = {row["rule_id"]: row for row in read_rows(shard_files(run / "labels", "train")) if row["scenario"]}
    started = time.perf_counter()
    reader = Reader.load(run / "bundle")
    loading, turns = time.perf_counter() - started, []
    for row in list(rows.values())[:21]:
        started = time.perf_counter()
        reader.answer_many([Utterance.from_row(row)], always_ask=True)
        turns.append(time.perf_counter() - started)
    turn = statistics.median(turns)
    print(f"A first turn on a new rule text takes {turn:.2f} s, {turn / loading:.2f} times the loading (median of 21)")
