"""A search among 100,000 rule texts, beside a turn of `ask`: python benchmarks/retrieval.py BUNDLE

The rule texts are numbered copies of the sample's. Only the originals are encoded: a copy's window vectors are its
original's with noise added, and its unit vectors are the same. The searches themselves are real in every step.
"""

import statistics
import sys
import time

import numpy as np

from clausewise.networks.text_models import SentenceEncoder
from labeling import Utterance
from model import Reader, Retriever
from model.retrieval.meaning import MeaningIndex, Passages, crowding_of
from model.retrieval.settings import DEFAULT_MODEL
from model.retrieval.words import WordIndex
from pipelines.sample.dialogues import sample_records
from pipelines.steps.ingest.tasks import SAMPLE

RULE_TEXTS, TURNS = 100_000, 11


def repeated(passages: Passages) -> Passages:
    starts = np.cumsum([0, *np.resize(np.diff(passages.starts), RULE_TEXTS)])
    return Passages(np.resize(passages.vectors, (starts[-1], passages.vectors.shape[1])), starts)


def large_retriever(texts: list[str]) -> Retriever:
    small = MeaningIndex.build(texts, SentenceEncoder.shared(DEFAULT_MODEL).vectors)
    windows = repeated(small.windows)
    windows.vectors[:] += 0.02 * np.random.default_rng(0).standard_normal(windows.vectors.shape, np.float32)
    windows.vectors[:] /= np.linalg.norm(windows.vectors, axis=1, keepdims=True)
    retriever = Retriever(texts)
    retriever._words = WordIndex([f"{texts[number % len(texts)]} Form {number}." for number in range(RULE_TEXTS)])
    retriever._meaning = MeaningIndex(windows, repeated(small.units), crowding_of(windows))
    return retriever


if __name__ == "__main__":
    records = sample_records(SAMPLE / "trees.json")
    with_scenario = list({record["rule_text"]: record for record in records if record.get("scenario")}.values())
    retriever = large_retriever(list(dict.fromkeys(record["rule_text"] for record in records)))
    reader, searches, turns = Reader.load(sys.argv[1]), [], []
    for record in with_scenario[:TURNS]:
        started = time.perf_counter()
        retriever.search(record["question"], record["scenario"])
        searched = time.perf_counter()
        reader.answer_many([Utterance(record["rule_text"], record["question"], record["scenario"])], always_ask=True)
        searches.append(searched - started)
        turns.append(time.perf_counter() - searched)
    search, turn = statistics.median(searches), statistics.median(turns)
    print(f"A search takes {search:.3f} s and a turn {turn:.2f} s: {search / turn:.3f} of it (medians of {len(turns)})")
