"""How labelling time grows with a rule text's length: python benchmarks/long_texts.py RUN"""

import sys
import time
from pathlib import Path

from labeling import Turn, Utterance, label
from pipelines.tables.shards import read_rows, shard_files


def main(run: Path) -> None:
    words = "\n\n".join(row["rule_text"] for row in read_rows(shard_files(run / "rules"))).split(" ")
    history = [Turn(row["question"], True) for row in read_rows(shard_files(run / "alignments"))][:20]

    def seconds(length: int) -> float:
        started = time.process_time()
        label([Utterance(" ".join(words[:length]), "Can I apply?", history=history)])
        return time.process_time() - started

    seconds(16_000)  # Imports, and stems remembered.
    base = seconds(2_000)
    for length in (4_000, 8_000, 16_000):
        print(f"{length // 2_000} times the words: {seconds(length) / base:.1f} times the time")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
