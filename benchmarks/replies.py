"""How often replies are read rightly: `python benchmarks/replies.py tuning/replies.jsonl`.

Each line of the file has a `question`, a `reply`, and an `answer` of yes, no or unknown.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from labeling.evidence.reader import EvidenceReader
from labeling.semantic_models import EVIDENCE_MODEL

ANSWERS = {"yes": True, "no": False, "unknown": None}


def outcome(gold: bool | None, answer: bool | None) -> str:
    if answer == gold:
        return "right"
    return "left unread" if answer is None else "guessed" if gold is None else "flipped"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", default=EVIDENCE_MODEL, help="the entailment model")
    parser.add_argument("--errors", action="store_true", help="print each reply that is not read rightly")
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in arguments.file.read_text(encoding="utf-8").splitlines()]
    for model in dict.fromkeys([None, None if arguments.model == "none" else arguments.model]):
        replies = EvidenceReader(model).replies((row["question"], row["reply"]) for row in rows)
        read = [(replies[row["question"], row["reply"]], ANSWERS[row["answer"]]) for row in rows]
        counts = Counter(outcome(gold, reply.holds) for reply, gold in read)
        shares = (f"{name} {counts[name] / len(rows):.1%}" for name in ("right", "flipped", "guessed", "left unread"))
        print(f"{len(rows)} replies, {model or 'no model'}: {', '.join(shares)}")
    for row, (reply, gold) in zip(rows, read, strict=True) if arguments.errors else ():
        if reply.holds != gold:
            print(f"{outcome(gold, reply.holds)} ({reply.reading}): {row['question']} | {reply.words} | {gold}")


if __name__ == "__main__":
    main()
