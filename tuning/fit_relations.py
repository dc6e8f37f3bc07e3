"""Fit how the semantic labeller tells a paraphrase from a stronger, weaker or unrelated question.

    python tuning/fit_relations.py SHARC_RUN [--readings FILE] [--write]

It learns from the student's model-written `relations.jsonl`. The questions that `fit_semantic.py` learns from count
as the same as their units. SHARC_RUN is the folder of a SegmentRules run on ShARC. Its figures are cross-validated.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from fit_semantic import FOLDS, fit_choice, sharc_examples, write_coefficients, written_examples

from clausewise.answer_file import AnswerFile
from clausewise.networks.text_models import EntailmentModel, SentenceEncoder
from labeling import Rule
from labeling.alignment.functions.case import Case
from labeling.alignment.ranking.ranker import Ranker
from labeling.alignment.ranking.relation_features import (
    DIFFERENCES,
    affirmed_pairs,
    difference_in,
    is_left_to_meaning,
    relation_features,
)
from labeling.alignment.rarity import Rarity
from labeling.alignment.records import main_unit
from labeling.alignment.relations.steps import steps_between
from labeling.alignment.statements import unit_text
from labeling.semantic_models import COEFFICIENTS_FILE, EMBEDDING_MODEL, ENTAILMENT_MODEL, LESSONS_FOLDER
from segmenter import segment


class Example(NamedTuple):
    """A question with its unit, and `same` or one of the `DIFFERENCES`."""

    case: Case
    unit_index: int
    kind: str
    fold: int
    source: str


def examples_of(sharc_run: Path) -> Iterator[Example]:
    """The questions of `relations.jsonl`, of the passages, and of ShARC's train."""
    for number, line in enumerate((LESSONS_FOLDER / "relations.jsonl").read_text("utf-8").splitlines()):
        row = json.loads(line)
        rule = Rule(row["rule_text"], segment(row["rule_text"]))
        start = rule.text.index(row["quote"])
        unit_index = main_unit(rule, (start, start + len(row["quote"])))
        for kind in ("same", *DIFFERENCES):
            yield from (Example(Case(rule, q, Rarity()), unit_index, kind, number % FOLDS, kind) for q in row[kind])
    for source, examples in (("passages", written_examples()), ("ShARC", sharc_examples(sharc_run))):
        placed = (example for example in examples if example.unit_index is not None)
        yield from (Example(e.ranking.case, e.unit_index, "same", e.fold, source) for e in placed)


def fit(features: Sequence[dict[str, float]], kinds: Sequence[str]) -> dict[str, dict[str, float]]:
    """Each difference's coefficients, in a softmax where `same` scores 0."""
    options = dict(zip(DIFFERENCES, np.eye(len(DIFFERENCES)), strict=True))
    choices = [{(kind, name): row[name] * options[kind] for kind in DIFFERENCES for name in row} for row in features]
    fitted = fit_choice(choices, [DIFFERENCES.index(kind) if kind in DIFFERENCES else None for kind in kinds])
    return {kind: {name: fitted[kind, name] for name in features[0]} for kind in DIFFERENCES}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sharc_run", type=Path)
    parser.add_argument("--readings", type=lambda path: AnswerFile(Path(path)), help="keeps what the model has read")
    parser.add_argument("--write", action="store_true", help=f"update {COEFFICIENTS_FILE.name}")
    arguments = parser.parse_args()
    read = Ranker(SentenceEncoder(EMBEDDING_MODEL), EntailmentModel(ENTAILMENT_MODEL), arguments.readings).read_pairs
    examples, open_steps, pairs = [], [], []
    for example in examples_of(arguments.sharc_run):
        text = unit_text(example.case.rule, example.unit_index)
        steps = steps_between(example.case, text.span, example.unit_index)
        if is_left_to_meaning(example.case, steps):
            examples.append(example)
            open_steps.append(steps)
            pairs += affirmed_pairs(steps.question, text.statement)
    read(pairs)
    features = [relation_features(e.case, e.unit_index, s, read) for e, s in zip(examples, open_steps, strict=True)]
    found: dict[str, Counter[str]] = {example.source: Counter() for example in examples}
    for fold in range(FOLDS):
        kept = [index for index, example in enumerate(examples) if example.fold != fold]
        coefficients = fit([features[index] for index in kept], [examples[index].kind for index in kept])
        for example, row in zip(examples, features, strict=True):
            if example.fold == fold:
                found[example.source][difference_in(row, coefficients) or "same"] += 1
    for source, counts in found.items():
        print(f"{source:10} read as:", ", ".join(f"{kind} {counts[kind]}" for kind in ("same", *DIFFERENCES)))
    if arguments.write:
        write_coefficients(fit(features, [example.kind for example in examples]))


if __name__ == "__main__":
    main()
