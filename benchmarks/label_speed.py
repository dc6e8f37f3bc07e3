"""Our labellers against the released DISCERN search: python benchmarks/label_speed.py SHARC [LABELER ...]

A LABELER is a built-in one's name, or a bundle's folder.

It needs `pip install editdistance`. Our times include the `rules` segmenter and fitting, but no import or model load.
The search drops words such as "do" from every run. The plain loop decodes each token of each run to find them, and the
cached loop remembers which tokens they are.
"""

import argparse
import functools
import gc
import json
import multiprocessing
import os
import subprocess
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
from labeling.semantic_models import MODEL_OPTIONS
from segmenter import segment

Asked = dict[str, list[str]]
DROPPED = frozenset("do did does is are was were have will would ?".split())
LABELERS = {"edit-distance": "EditDistanceLabeler", "combined": "CombinedLabeler", "semantic": "SemanticLabeler"}
WITHOUT_MODELS = ("edit-distance", "combined")
_TOKENIZER = AutoTokenizer.from_pretrained(
    "FacebookAI/roberta-base", revision="e2da8e2f811d1448a5b465c236feacd80ffbac7b"
)
_ROUNDS = 5


def is_dropped(token: int) -> bool:
    return _TOKENIZER.decode([token]).strip().lower() in DROPPED


def decoded(tokens: list[int], drops: Callable[[int], bool]) -> str:
    return _TOKENIZER.decode([token for token in tokens if not drops(token)]).strip()


def released_search(text: str, question: str, drops: Callable[[int], bool]) -> tuple[int, int, int, int] | None:
    target, best = decoded(_TOKENIZER.encode(f" {question}", add_special_tokens=False), drops), None
    for number, sentence in enumerate(segment(text, None)):
        tokens = _TOKENIZER.encode(f" {text[sentence.start : sentence.end]}", add_special_tokens=False)
        for first in range(len(tokens)):
            for last in range(first, len(tokens)):
                run = decoded(tokens[first : last + 1], drops)
                match = (editdistance.eval(run, target), number, last - first, first)
                best = min(best or match, match)
    return best


def models_of(name: str) -> dict[str, str]:
    return {} if name in LABELERS else {option: f"{name}/labeler/{option}" for option in MODEL_OPTIONS}


def run_ours(name: str, asked: Asked) -> None:
    labeler_class = getattr(labeling, LABELERS.get(name, "SemanticLabeler"))
    labeler = (
        labeler_class() if name == "edit-distance" else labeler_class(labeling.Rarity.fit(asked), **models_of(name))
    )
    batch = [(Rule(text, segment(text)), questions) for text, questions in asked.items()]
    if name not in WITHOUT_MODELS:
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


def our_seconds(name: str, asked: Asked) -> float:
    run_ours(name, {"You can apply if you rent or lodge. See e.g. p. 2.": ["Are you a tenant of over two years?"]})
    return min(
        seconds(functools.partial(run_ours, name, asked)) for _ in range(_ROUNDS if name in WITHOUT_MODELS else 1)
    )


def seconds_in(checkout: Path, name: str, sharc: Path) -> float:
    command = [sys.executable, __file__, sharc, name, "--only-seconds"]
    return float(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(checkout)}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sharc", type=Path)
    parser.add_argument("labelers", nargs="*", default=["edit-distance", "combined"])
    parser.add_argument("--release", type=Path, help="a checkout of an earlier release, to time as well")
    parser.add_argument("--only-seconds", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    asked = questions_in(options.sharc)
    if options.only_seconds:
        return print(our_seconds(options.labelers[0], asked))
    pairs = [(text, question) for text, questions in asked.items() for question in questions]
    baselines = {
        name: seconds(lambda drops=drops: [released_search(*pair, drops) for pair in pairs])
        for name, drops in {"the plain loop": is_dropped, "the cached loop": functools.cache(is_dropped)}.items()
    }
    print(f"{len(pairs):,} questions:", *(f"{name} takes {taken:.1f} s." for name, taken in baselines.items()))
    for labeler in options.labelers:
        others = dict(baselines)
        if options.release and labeler in WITHOUT_MODELS:  # In turns, since the machine's speed drifts.
            sides = (Path(__file__).parents[1], options.release)
            turns = [[seconds_in(side, labeler, options.sharc) for side in sides] for _ in range(3)]
            ours, others["the release"] = map(min, zip(*turns, strict=True))
        else:
            ours = our_seconds(labeler, asked)
        ratios = ", ".join(f"{taken / ours:.2f} times {name}" for name, taken in others.items())
        print(f"{labeler} takes {ours:.2f} s. Its speed is {ratios}")
    return None


if __name__ == "__main__":
    main()
