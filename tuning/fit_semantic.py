"""Fit the semantic labeller's coefficients, and print their cross-validated figures.

    python tuning/fit_semantic.py SHARC_RUN [--student DIR] [--write]

It learns from the model-written `passages.jsonl` and `rules.jsonl` beside it, and from ShARC's train, where
the combined labeller's confident alignments stand in for gold. SHARC_RUN is the folder of a SegmentRules run on
ShARC with `--segmenter rules`. With the `student/` folder of a run, it fits the coefficients that students carry.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from clausewise.networks.text_models import EntailmentModel, SentenceEncoder
from labeling import CombinedLabeler, Rule, TrainingData
from labeling.alignment.dialogues import Dialogues
from labeling.alignment.functions.case import Case
from labeling.alignment.ranking.choice import fitted_coefficients, scores
from labeling.alignment.ranking.meaning_features import entailment_pairs
from labeling.alignment.ranking.ranker import ROUNDS, Ranker, Ranking
from labeling.alignment.ranking.reading import is_negated_by_frame, needs_entailment, polarity_features, span_in
from labeling.alignment.records import main_unit
from labeling.alignment.relations.links import Link, relation_of
from labeling.alignment.relations.steps import steps_between
from labeling.semantic_models import COEFFICIENTS_FILE, EMBEDDING_MODEL, ENTAILMENT_MODEL, STUDENT_COEFFICIENTS_FILE
from model.settings import StudentSettings
from pipelines.tables.records import dialogue_of, units_by_rule
from pipelines.tables.shards import read_rows, shard_files
from segmenter import segment

FOLDS = 5
PENALTY = 0.5
LEAST_SHARC_CONFIDENCE = 0.4


@dataclass
class Example:
    """A question with its right unit (None if it is unrelated), and whether Yes makes that unit's statement false."""

    ranking: Ranking
    unit_index: int | None
    negated: bool | None
    fold: int
    is_written: bool


def written_examples() -> Iterator[Example]:
    """Each question of the model-written passages, asked alone."""
    labeler = CombinedLabeler()
    files = [Path(__file__).with_name(name) for name in ("passages.jsonl", "rules.jsonl")]
    for number, line in enumerate(line for file in files for line in file.read_text("utf-8").splitlines()):
        passage = json.loads(line)
        rule = Rule(passage["rule_text"], segment(passage["rule_text"]))
        gold = dict.fromkeys(passage["unrelated"], (None, None))
        for condition in passage["conditions"]:
            start = rule.text.index(condition["quote"])
            unit_index = main_unit(rule, (start, start + len(condition["quote"])))
            questions = condition.get("questions") or [(condition["question"], condition["negated"])]
            gold |= {question: (unit_index, negated) for question, negated in questions}
        cases = [Case(rule, question, labeler.rarity) for question in gold]
        for ranking in Ranking.start(rule, cases, list(labeler.align(rule, gold).values())):
            yield Example(ranking, *gold[ranking.case.question], number % FOLDS, is_written=True)


def sharc_examples(run: Path) -> Iterator[Example]:
    """The confidently aligned questions of train."""
    texts = {row["rule_id"]: row["rule_text"] for row in read_rows(shard_files(run / "rules")) if row["in_train"]}
    units, dialogues = units_by_rule(read_rows(shard_files(run / "units"))), defaultdict(Dialogues)
    for row in read_rows(shard_files(run / "utterances", "train")):
        dialogues[row["rule_id"]].add(dialogue_of(row))
    labeler = CombinedLabeler().fit(TrainingData(texts.values))
    for number, identity in enumerate(sorted(texts)):
        rule = Rule(texts[identity], units[identity])
        voted = [
            alignment
            for alignment in dialogues[identity].align(rule, labeler, {}).values()
            if (alignment.confidence or 0) >= LEAST_SHARC_CONFIDENCE
        ]
        for ranking in Ranking.start(rule, [Case(rule, a.question, labeler.rarity) for a in voted], voted):
            negated = ranking.voted.negated != is_negated_by_frame(ranking, ranking.voted.unit_index)
            yield Example(ranking, ranking.voted.unit_index, negated, number % FOLDS, is_written=False)


def fit_choice(choices: Sequence[dict], chosen: Sequence[int | None]) -> dict[str, float]:
    """The coefficients of a softmax over each choice's options and "none", by penalised maximum likelihood."""
    names = list(choices[0])
    blocks = [np.column_stack([features[name] for name in names]) for features in choices]
    sizes = [len(block) for block in blocks]
    options, starts = np.concatenate(blocks), np.cumsum([0, *sizes[:-1]])
    is_chosen = np.concatenate([np.arange(size) == index for size, index in zip(sizes, chosen, strict=True)])

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        option_scores = options @ weights
        odds = np.exp(option_scores)
        totals = 1 + np.add.reduceat(odds, starts)
        loss = np.log(totals).sum() - option_scores @ is_chosen + PENALTY * weights @ weights / 2
        return loss, options.T @ (odds / np.repeat(totals, sizes) - is_chosen) + PENALTY * weights

    fitted = minimize(loss_and_gradient, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 3) for name, weight in zip(names, fitted, strict=True)}


def fit_round(name: str, examples: Sequence[Example], ranker: Ranker) -> dict[str, float]:
    """Fit a round on the questions still in doubt, and score each with coefficients fitted without its fold."""
    examples = [example for example in examples if ranker.is_in_doubt(example.ranking)]
    ranker.add_features(name, [example.ranking for example in examples])

    def fit(held_out: int | None) -> dict[str, float]:
        kept = [example for example in examples if example.fold != held_out]
        return fit_choice([example.ranking.features for example in kept], [example.unit_index for example in kept])

    by_fold = [fit(fold) for fold in range(FOLDS)]
    for example in examples:
        example.ranking.score(name, {name: by_fold[example.fold]})
    return fit(None)


def fit_polarity(examples: Sequence[Example], model: EntailmentModel) -> dict[str, float]:
    """Fit whether a question is negated, given its right unit, and print the held-out accuracy."""
    reworded = [e for e in examples if e.unit_index is not None and needs_entailment(e.ranking, e.unit_index)]
    compared = [(e, steps_between(e.ranking.case, span_in(e.ranking, e.unit_index), e.unit_index)) for e in reworded]
    # Arithmetic has turned some questions' limits round already, which leaves the rest to be judged.
    compared = [(replace(e, negated=e.negated != is_turned(steps.limits)), steps) for e, steps in compared]
    read = [example for example, _ in compared]
    model.probabilities([p for e, s in compared for p in entailment_pairs(s.question, e.ranking.texts[e.unit_index])])
    features = [polarity_features(e.ranking, e.unit_index, steps, model.probabilities) for e, steps in compared]

    def fit(held_out: int | None) -> dict[str, float]:
        kept = [index for index, example in enumerate(read) if example.fold != held_out]
        return fit_choice([features[index] for index in kept], [0 if read[index].negated else None for index in kept])

    by_fold = [fit(fold) for fold in range(FOLDS)]
    for is_written, title in ((True, "passages"), (False, "ShARC")):
        rows = [(e, row) for e, row in zip(read, features, strict=True) if e.is_written == is_written]
        fitted = percent([(scores(row, by_fold[e.fold]) > 0) == e.negated for e, row in rows])
        counted = percent([(row["negations"] > 0) == e.negated for e, row in rows])
        print(f"polarity of {len(rows)} reworded questions, {title}: {fitted}, and by counting negations {counted}")
    return fit(None)


def is_turned(link: Link) -> bool:
    return bool(link) and relation_of(link)[1]


def percent(marks: Sequence[bool]) -> str:
    return f"{100 * np.mean(marks):.1f}" if marks else "none"


def print_figures(title: str, examples: Sequence[Example]) -> None:
    """Print, for some values of --min-confidence, how the held-out questions fare."""
    best = [(e.unit_index, e.ranking.probabilities.argmax(), e.ranking.probabilities.max()) for e in examples]
    related = [(right == chosen, confidence) for right, chosen, confidence in best if right is not None]
    for least in (0.4, 0.5, 0.6, 0.9):
        print(
            f"{title:22} at {least}:",
            f"right {percent([is_right and confidence >= least for is_right, confidence in related])},",
            f"wrong {percent([not is_right and confidence >= least for is_right, confidence in related])},",
            f"abstains on unrelated {percent([confidence < least for right, _, confidence in best if right is None])}",
            flush=True,
        )


def write_coefficients(coefficients: dict[str, dict[str, float]]) -> None:
    """Store these models' coefficients, and keep the others'."""
    COEFFICIENTS_FILE.write_text(json.dumps({**fitted_coefficients(), **coefficients}, indent=1) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sharc_run", type=Path)
    parser.add_argument("--embedding-model", default=EMBEDDING_MODEL)
    parser.add_argument("--entailment-model", default=ENTAILMENT_MODEL)
    parser.add_argument("--student", help="a trained student, in place of those two")
    parser.add_argument("--write", action="store_true", help=f"update {COEFFICIENTS_FILE.name}")
    arguments = parser.parse_args()
    if arguments.student:
        arguments.embedding_model, arguments.entailment_model = StudentSettings.embedding_model, arguments.student
    ranker = Ranker(SentenceEncoder(arguments.embedding_model), EntailmentModel(arguments.entailment_model))
    written, sharc = list(written_examples()), list(sharc_examples(arguments.sharc_run))
    coefficients = {}
    for name in ROUNDS:
        coefficients[name] = fit_round(name, written + sharc, ranker)
        for title, examples in (("passages", written), ("ShARC", sharc)):
            print_figures(f"{name}, {title}", examples)
            print(f"{'':22} still in doubt: {percent([ranker.is_in_doubt(example.ranking) for example in examples])}")
    coefficients["polarity"] = fit_polarity(written + sharc, ranker.entailment)
    if arguments.write and arguments.student:
        STUDENT_COEFFICIENTS_FILE.write_text(json.dumps(coefficients, indent=1) + "\n", "utf-8")
    elif arguments.write:
        write_coefficients(coefficients)


if __name__ == "__main__":
    main()
