"""Our labellers against the released DISCERN search: python benchmarks/label_speed.py SHARC [LABELER ...]

It needs `pip install editdistance`. Our times include the `rules` segmenter and fitting, but no import or model load.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import editdistance
import nltk  # noqa: F401  Or its import would be timed.
from transformers import AutoTokenizer

from clausewise.collector import collecting_rarely
from clausewise.hub import model_folder
from labeling.edit_distance import DROPPED
from labeling.labelers.combined import CombinedLabeler
from labeling.registry import LABELERS
from labeling.rule import Rule
from labeling.words import Rarity
from pipelines.formats.utterances import read_utterances
from segmenter import segment
from segmenter.layout import sentences

Asked = dict[str, list[str]]
_TOKENIZER = AutoTokenizer.from_pretrained(model_folder("FacebookAI/roberta-base"))


def tokens_of(text: str) -> list[tuple[int, bool]]:
    """Each token's id, and whether it is kept."""
    ids = _TOKENIZER.encode(f" {text}", add_special_tokens=False)
    return [(i, _TOKENIZER.decode([i]).strip().lower() not in DROPPED) for i in ids]


def decoded(tokens: list[tuple[int, bool]]) -> str:
    return _TOKENIZER.decode([i for i, is_kept in tokens if is_kept]).strip()


def released_search(text: str, question: str) -> tuple[int, int, int, int] | None:
    target, best = decoded(tokens_of(question)), None
    for number, sentence in enumerate(sentences(text)):
        tokens = tokens_of(text[sentence.body : sentence.end])
        for first in range(len(tokens)):
            for last in range(first, len(tokens)):
                match = (editdistance.eval(decoded(tokens[first : last + 1]), target), number, last - first, first)
                best = min(best or match, match)
    return best


def run_ours(name: str, asked: Asked) -> None:
    labeler_class = LABELERS.find(name).load()
    labeler = labeler_class(Rarity.fit(asked)) if issubclass(labeler_class, CombinedLabeler) else labeler_class()
    batch = [(Rule(text, segment(text)), questions) for text, questions in asked.items()]
    labeler.prepare(batch)
    for rule, questions in batch:
        labeler.align(rule, questions)


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    with collecting_rarely():  # As a shard is run.
        work(*arguments)
    return time.process_time() - started


def main(sharc: Path, labelers: list[str]) -> None:
    pooled = defaultdict(set)
    for u in read_utterances(sharc, {}, None, None)[0]:
        pooled[u.rule_text].update(filter(None, [*(turn.question for turn in (*u.history, *u.evidence)), u.follow_up]))
    asked = {text: sorted(questions) for text, questions in pooled.items() if questions}
    pairs = [(text, question) for text, questions in asked.items() for question in questions]
    baseline = sum(seconds(released_search, *pair) for pair in pairs)
    print(f"{len(pairs):,} questions. The released search takes {baseline:.1f} s")
    for name in labelers:
        run_ours(name, {"You can apply if you rent or lodge.": ["Are you a tenant?"]})
        print(f"{name}: {baseline / seconds(run_ours, name, asked):.1f} times as fast")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["edit-distance", "combined"])
