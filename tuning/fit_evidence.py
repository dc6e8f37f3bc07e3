"""Fit the coefficients with which replies or scenarios are read, and print their cross-validated figures.

    python tuning/fit_evidence.py replies|scenarios [--write]

It learns from the model-written files beside it. Of `replies.jsonl`, it takes the replies that plain words and numbers
leave open. In `rules.jsonl`, each condition has a fact that makes it true and one that makes it false. Such a fact
should say nothing of the rule's other conditions, nor of the next rule's.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from clausewise.networks.text_models import EntailmentModel, SentenceEncoder
from labeling.evidence.finding import Claim
from labeling.evidence.replies.meaning import reply_features
from labeling.evidence.replies.reading import read_without_model
from labeling.evidence.scenarios import ScenarioReader
from labeling.evidence.weighing import Features, answer_probabilities, coefficients_file
from labeling.records import Reading
from labeling.semantic_models import EMBEDDING_MODEL, ENTAILMENT_MODEL

FOLDS = 5
PENALTIES = {"replies": 0.4, "scenarios": 1.0}
YES, NO, NOTHING = range(3)

Example = tuple[int, Features, int]
"""A fold, the features of a statement and a condition, and the answer that the statement gives."""


def rows_of(name: str) -> list[dict]:
    return [json.loads(line) for line in Path(__file__).with_name(name).read_text("utf-8").splitlines()]


def reply_examples(model: EntailmentModel) -> tuple[list[Example], int]:
    """The examples, and how many replies say Yes or No."""
    rows = rows_of("replies.jsonl")
    left = [r for r in rows if read_without_model(r["question"], r["reply"]).reading == Reading.NOT_UNDERSTOOD]
    features = reply_features([(row["question"], row["reply"]) for row in left], model)
    answers = [("yes", "no", "unknown").index(row["answer"]) for row in left]
    folds = [index * FOLDS // len(left) for index in range(len(left))]
    return list(zip(folds, features, answers, strict=True)), len(left) - answers.count(NOTHING)


def scenario_examples(reader: ScenarioReader) -> tuple[list[Example], int]:
    """The examples, and how many facts settle a condition."""
    rules, asked, gold = rows_of("rules.jsonl"), [], []
    for number, rule in enumerate(rules):
        claims = [Claim(c["question"], c["quote"], c["negated"]) for c in rule["conditions"]]
        for index, condition in enumerate(rule["conditions"]):
            for truth, key in ((True, "true"), (False, "false")):
                asked.append((condition[key], claims))
                gold.append((number % FOLDS, index, YES if truth != condition["negated"] else NO))
        for condition in rules[number - 1]["conditions"][-2:]:
            asked.append((condition["true"], claims))
            gold.append((number % FOLDS, None, NOTHING))
    examples: list[Example] = [
        (fold, row, answer if index == own else NOTHING)
        for (fold, own, answer), rows in zip(gold, reader.features(asked), strict=True)
        for index, row in rows.items()
    ]
    return examples, sum(own is not None for _, own, _ in gold)


def fit(rows: list[Features], labels: list[int], penalty: float) -> dict[str, list[float]]:
    """The coefficients of a softmax over Yes, No and nothing, by penalised maximum likelihood."""
    names = list(rows[0])
    matrix, wanted = np.array([list(row.values()) for row in rows]), np.eye(3)[labels]

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(np.column_stack([matrix @ flat.reshape(-1, 2), np.zeros(len(matrix))]), axis=1)
        gradient = matrix.T @ (np.exp(logs) - wanted)[:, :2]
        return -(logs * wanted).sum() + penalty * flat @ flat / 2, gradient.ravel() + penalty * flat

    fitted = minimize(loss_and_gradient, np.zeros(2 * len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, fitted.reshape(-1, 2).round(3).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("statements", choices=list(PENALTIES))
    parser.add_argument("--embedding-model", default=EMBEDDING_MODEL)
    parser.add_argument("--entailment-model", default=ENTAILMENT_MODEL)
    parser.add_argument("--write", action="store_true", help="replace the stored coefficients")
    arguments = parser.parse_args()
    model = EntailmentModel(arguments.entailment_model)
    if arguments.statements == "replies":
        examples, settling = reply_examples(model)
    else:
        examples, settling = scenario_examples(ScenarioReader(SentenceEncoder(arguments.embedding_model), model))

    def fit_without(held_out: int | None) -> dict[str, list[float]]:
        kept = [example for example in examples if example[0] != held_out]
        return fit([row for _, row, _ in kept], [label for *_, label in kept], PENALTIES[arguments.statements])

    by_fold = [fit_without(fold) for fold in range(FOLDS)]
    probabilities = np.concatenate([answer_probabilities([row], by_fold[fold]) for fold, row, _ in examples])
    labels, chosen = np.array([label for *_, label in examples]), probabilities[:, :2].argmax(axis=1)
    for least in (0.4, 0.5, 0.6, 0.7, 0.8):
        is_read = probabilities[:, :2].max(axis=1) >= least
        right, flipped = (100 * (is_read & (labels == side)).sum() / settling for side in (chosen, 1 - chosen))
        stray = 100 * (is_read & (labels == NOTHING)).sum() / settling
        print(f"at {least}, for each 100 statements: {right:.1f} right, {flipped:.1f} flipped, {stray:.1f} stray")
    if arguments.write:
        lines = ",\n".join(f' "{name}": {pair}' for name, pair in fit_without(None).items())
        coefficients_file(arguments.statements).write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
