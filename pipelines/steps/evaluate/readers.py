"""Uses a bundle from a stage or the command line."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from clausewise.errors import ClausewiseError
from clausewise.plugins import Plugin
from labeling.records import Utterance
from model.answers import Answer
from model.bundle import Reader, read_bundle_description
from model.registry import READERS
from pipelines.steps.label.user_functions import load_functions
from pipelines.steps.segment.segmenters import UnitsFile
from pipelines.steps.train.fingerprints import Part, fingerprint

_BATCH_UTTERANCES, _BATCH_RULE_TEXTS = 2_500, 128


def load_reader(
    bundle: Path,
    device: str,
    segmenter: Part | None,
    functions: Plugin | None,
    reader: Plugin | None,
    labeler: Plugin | None,
    entailment_model: str | None = None,
) -> Reader:
    """Return the bundle's reader, given the user's parts again. Warn of one that differs from the one recorded."""
    description = read_bundle_description(bundle)
    recorded = description["user_parts"]
    if description["reader"] in READERS.names and reader == READERS.find(description["reader"]):
        reader = None  # The bundle finds its built-in reader by itself.
    for name, part in (("segmenter", segmenter), ("functions", functions), ("reader", reader), ("labeler", labeler)):
        if part and name not in recorded:
            raise ClausewiseError(f"The bundle {bundle} was not made with your own {name}. Leave out --{name}.")
        if part and fingerprint(part)["hash"] != recorded[name]["hash"]:
            print(
                f"Warning: {part} is not the {recorded[name]['name']} that the bundle was made with.", file=sys.stderr
            )
    parts: dict[str, Any] = {"functions": load_functions(functions) if functions else None}
    parts["entailment_model"] = entailment_model
    if segmenter:
        parts["segmenter"] = segmenter.load() if isinstance(segmenter, Plugin) else UnitsFile(segmenter)
    if labeler:
        parts["labeler"] = labeler.load()
    return Reader.load(bundle, device=device, reader=reader.load() if reader else None, **parts)


def answer_all(reader: Reader, utterances: Sequence[Utterance], always_ask: bool = False) -> list[Answer]:
    """Return each utterance's answer, showing a progress bar."""
    answers: dict[int, Answer] = {}
    with tqdm(total=len(utterances), desc="questions" if always_ask else "answers", mininterval=2) as bar:
        for indices in batches_of(utterances):
            answers.update(zip(indices, reader.answer_many([utterances[i] for i in indices], always_ask), strict=True))
            bar.update(len(indices))
    return [answers[index] for index in range(len(utterances))]


def batches_of(utterances: Sequence[Utterance]) -> Iterator[list[int]]:
    """Indices of whole rule texts' utterances, enough to fill the networks' batches. The rows' order moves none."""
    by_rule: dict[str, list[int]] = defaultdict(list)
    for index, utterance in enumerate(utterances):
        by_rule[utterance.rule_text].append(index)
    batch: list[int] = []
    for count, text in enumerate(sorted(by_rule), 1):
        batch += by_rule[text]
        if len(batch) >= _BATCH_UTTERANCES or count % _BATCH_RULE_TEXTS == 0 or count == len(by_rule):
            yield batch
            batch = []
