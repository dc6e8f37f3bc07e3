"""A fully cached BuildLabels against importing Luigi and PyArrow: python benchmarks/cached_run.py [OPTION ...]"""

import statistics
import subprocess
import sys
import time


def seconds(command: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


if __name__ == "__main__":
    build = [sys.executable, "-m", "luigi", "--module", "workflow", "BuildLabels", *sys.argv[1:]]
    seconds(build)
    ratios = [seconds(build) / seconds([sys.executable, "-c", "import luigi, pyarrow"]) for _ in range(9)]
    print(f"A cached run takes {statistics.median(ratios):.2f} times the imports (median of {len(ratios)})")
