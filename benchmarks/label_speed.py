"""Our labellers against the released DISCERN search: python benchmarks/label_speed.py SHARC [LABELER ...]

It needs `pip install editdistance`. Our times include the `rules` segmenter and fitting, but no import or model load.
With PYTHONPATH, it can time an earlier release too.
"""

import functools
import gc
import json
import multiprocessing
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import editdistance
import nltk  # noqa: F401  Or its import would be timed.
from transformers import AutoTokenizer

import labeling
from labeling.rule import Rule
from segmenter import segment

Asked = dict[str, list[str]]
DROPPED = frozenset("do did does is are was were have will would ?".split())
LABELERS = {"edit-distance": "EditDistanceLabeler", "combined": "CombinedLabeler", "semantic": "SemanticLabeler"}
_TOKENIZER = AutoTokenizer.from_pretrained(
    "FacebookAI/roberta-base", revision="e2da8e2f811d1448a5b465c236feacd80ffbac7b"
)
_ROUNDS = 5


@functools.cache
def is_dropped(token: int) -> bool:
    return _TOKENIZER.decode([token]).strip().lower() in DROPPED


def decoded(tokens: list[int]) -> str:
    return _TOKENIZER.decode([token for token in tokens if not is_dropped(token)]).strip()


def released_search(text: str, question: str) -> tuple[int, int, int, int] | None:
    target, best = decoded(_TOKENIZER.encode(f" {question}", add_special_tokens=False)), None
    for number, sentence in enumerate(segment(text, None)):
        tokens = _TOKENIZER.encode(f" {text[sentence.start : sentence.end]}", add_special_tokens=False)
        for first in range(len(tokens)):
            for last in range(first, len(tokens)):
                match = (editdistance.eval(decoded(tokens[first : last + 1]), target), number, last - first, first)
                best = min(best or match, match)
    return best


def run_ours(name: str, asked: Asked) -> None:
    labeler_class = getattr(labeling, LABELERS[name])
    labeler = labeler_class() if name == "edit-distance" else labeler_class(labeling.Rarity.fit(asked))
    batch = [(Rule(text, segment(text)), questions) for text, questions in asked.items()]
    if name == "semantic":
        labeler.prepare(batch)
    for rule, questions in batch:
        labeler.align(rule, questions)


def seconds(work: Callable[[], object]) -> float:
    """Timed in a child process, so that no round finds the caches that another has filled."""
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()

    def timed() -> None:
        gc.set_threshold(200_000)  # As a shard is run.
        started = time.process_time()
        work()
        results.put(time.process_time() - started)

    (child := context.Process(target=timed)).start()
    child.join()
    return sys.exit("A round failed.") if child.exitcode else results.get()


def questions_in(sharc: Path) -> Asked:
    pooled = defaultdict(set)
    for record in (record for file in sorted(sharc.glob("*.json")) for record in json.loads(file.read_bytes())):
        said = [text for turn in record["history"] + record["evidence"] for text in turn.values()]
        pooled[record["snippet"]].update(text for text in [*said, record["answer"]] if " " in text.strip())
    return {text: sorted(questions) for text, questions in pooled.items() if questions}


def main(sharc: Path, labelers: list[str]) -> None:
    asked = questions_in(sharc)
    pairs = [(text, question) for text, questions in asked.items() for question in questions]
    baseline = seconds(lambda: [released_search(*pair) for pair in pairs])
    print(f"{len(pairs):,} questions. The released search takes {baseline:.1f} s")
    for name in labelers:
        run_ours(name, {"You can apply if you rent or lodge. See e.g. p. 2.": ["Are you a tenant of over two years?"]})
        rounds = 1 if name == "semantic" else _ROUNDS
        least = min(seconds(functools.partial(run_ours, name, asked)) for _ in range(rounds))
        print(f"{name}: {baseline / least:.1f} times as fast ({least:.2f} s)")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["edit-distance", "combined"])
