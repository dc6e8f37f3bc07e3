"""How labelling time grows with a question's length, up to the limit: python benchmarks/long_questions.py RUN"""

import random
import sys
import time
from pathlib import Path

from labeling import CombinedLabeler, EditDistanceLabeler, Labeler, Rule
from pipelines.formats.limits import QUESTION_CHARACTERS
from pipelines.tables.shards import read_rows, shard_files
from segmenter import segment


def seconds(labeler: Labeler, rule: Rule, length: int) -> float:
    """The time for questions of `length` characters. They are the text's words shuffled, so they match it all over."""
    questions = [" ".join(random.Random(seed).choices(rule.text.split(), k=length))[:length] for seed in range(3)]
    timings = []
    for _ in range(2):
        started = time.process_time()
        labeler.align(rule, questions)
        timings.append(time.process_time() - started)
    return min(timings)


def main(run: Path) -> None:
    page = "\n\n".join(row["rule_text"] for row in read_rows(shard_files(run / "rules")))[:7_500]
    sentence = " ".join([word for word in page.split() if word.isalpha() and word.islower()][:500])
    for name, text in {"A page": page, "One sentence of 500 words": sentence}.items():
        rule = Rule(text, segment(text))
        for labeler in (CombinedLabeler(), EditDistanceLabeler()):
            ratio = seconds(labeler, rule, QUESTION_CHARACTERS) / seconds(labeler, rule, QUESTION_CHARACTERS // 8)
            print(f"{name}, {labeler.name}: 8 times the characters, {ratio:.1f} times the time")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
