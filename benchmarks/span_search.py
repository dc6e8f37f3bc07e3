"""The exact span search against an unpruned RapidFuzz `cdist` over every run: python benchmarks/span_search.py RUN"""

import sys
import time
from collections.abc import Sequence
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from labeling.alignment.edit_distance import Clause, nearest_run, strip_clause
from labeling.rule import Rule
from pipelines.tables.records import alignments_by_rule
from pipelines.tables.shards import read_rows, shard_files


def unpruned(questions: Sequence[str], clauses: Sequence[Clause]) -> list[int]:
    runs = [c.text[start:end] for c in clauses for start in c.edges[0] for end in c.edges[1] if start < end]
    return list(process.cdist(questions, runs, scorer=Levenshtein.distance).min(axis=1))


def pruned(questions: Sequence[str], clauses: Sequence[Clause]) -> list[int]:
    return [match.distance for question in questions if (match := nearest_run(question, clauses))]


def main(run: Path) -> None:
    texts = {row["rule_id"]: row["rule_text"] for row in read_rows(shard_files(run / "rules"))}
    asked = alignments_by_rule(read_rows(shard_files(run / "alignments")))
    cases = [([strip_clause(q).text for q in questions], Rule(texts[i], []).clauses) for i, questions in asked.items()]
    seconds, distances = {}, {}
    for search in (unpruned, pruned) * 3:
        started = time.process_time()
        distances[search] = [distance for case in cases for distance in search(*case)]
        seconds[search] = min(seconds.get(search, float("inf")), time.process_time() - started)
    if distances[pruned] != distances[unpruned]:
        sys.exit("The two searches disagree.")
    print(f"{len(distances[pruned]):,} questions: {seconds[unpruned] / seconds[pruned]:.1f} times as fast as cdist")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
