"""A rebuild after 1% of the rule texts change, against a clean build: python benchmarks/rebuild.py SHARC SEGMENTER OUT

OUT is a new folder. Its store/ ends with the labels of the data as it was given.
"""

import json
import resource
import subprocess
import sys
from pathlib import Path


def processor_seconds(data: Path, segmenter: str, store: Path) -> float:
    command = [sys.executable, "-m", "luigi", "--module", "workflow", "BuildLabels", "--labeler", "semantic"]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([*command, "--data", str(data), "--segmenter", segmenter, "--out", str(store)], check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main(sharc: Path, segmenter: str, out: Path) -> None:
    files = {file.name: json.loads(file.read_bytes()) for file in sharc.glob("*.json")}
    texts = sorted({record["snippet"] for records in files.values() for record in records})
    edited = {text: text.replace(" the ", " this ").replace("\n* ", "\n* also ") + " Ask us." for text in texts[::100]}
    (earlier := out / "earlier").mkdir(parents=True)
    for name, records in files.items():
        rows = [record | {"snippet": edited.get(record["snippet"], record["snippet"])} for record in records]
        (earlier / name).write_text(json.dumps(rows), encoding="utf-8")
    clean, again = (processor_seconds(data, segmenter, out / "store") for data in (earlier, sharc))
    print(f"{len(edited)} of {len(texts):,} rule texts changed: {again / clean:.3f} of a clean build's {clean:.0f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
