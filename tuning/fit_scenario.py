"""Fit the coefficients with which a rulebook's reader reads a scenario, and print their cross-validated figures.

    python tuning/fit_scenario.py [--write]

It learns from the model-written `rules.jsonl` beside it. Each condition there has a fact that makes it true and one
that makes it false. Such a fact should say nothing of the rule's other conditions, nor of the next rule's.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from clausewise.networks.text_models import EntailmentModel, SentenceEncoder
from labeling.semantic_models import EMBEDDING_MODEL, ENTAILMENT_MODEL
from model.readers.rulebook.scenario import COEFFICIENTS_FILE, Claim, ScenarioReader, answer_probabilities

FOLDS = 5
PENALTY = 1.0
YES, NO, NOTHING = range(3)


def fit(rows: list[dict[str, float]], labels: list[int]) -> dict[str, list[float]]:
    """The coefficients of a softmax over Yes, No and nothing, by penalised maximum likelihood."""
    names = list(rows[0])
    matrix, wanted = np.array([list(row.values()) for row in rows]), np.eye(3)[labels]

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(np.column_stack([matrix @ flat.reshape(-1, 2), np.zeros(len(matrix))]), axis=1)
        gradient = matrix.T @ (np.exp(logs) - wanted)[:, :2]
        return -(logs * wanted).sum() + PENALTY * flat @ flat / 2, gradient.ravel() + PENALTY * flat

    fitted = minimize(loss_and_gradient, np.zeros(2 * len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, fitted.reshape(-1, 2).round(3).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--embedding-model", default=EMBEDDING_MODEL)
    parser.add_argument("--entailment-model", default=ENTAILMENT_MODEL)
    parser.add_argument("--write", action="store_true", help=f"replace {COEFFICIENTS_FILE.name}")
    arguments = parser.parse_args()
    rules = [json.loads(line) for line in Path(__file__).with_name("rules.jsonl").read_text("utf-8").splitlines()]
    asked, gold = [], []
    for number, rule in enumerate(rules):
        claims = [Claim(c["question"], c["quote"], c["negated"]) for c in rule["conditions"]]
        for index, condition in enumerate(rule["conditions"]):
            for truth, key in ((True, "true"), (False, "false")):
                asked.append((condition[key], claims))
                gold.append((number % FOLDS, index, YES if truth != condition["negated"] else NO))
        for condition in rules[number - 1]["conditions"][-2:]:
            asked.append((condition["true"], claims))
            gold.append((number % FOLDS, None, NOTHING))
    reader = ScenarioReader(SentenceEncoder(arguments.embedding_model), EntailmentModel(arguments.entailment_model))
    pairs = [
        (fold, row, answer if index == own else NOTHING)
        for (fold, own, answer), rows in zip(gold, reader.features(asked), strict=True)
        for index, row in rows.items()
    ]

    def fit_without(held_out: int | None) -> dict[str, list[float]]:
        kept = [pair for pair in pairs if pair[0] != held_out]
        return fit([row for _, row, _ in kept], [label for *_, label in kept])

    by_fold = [fit_without(fold) for fold in range(FOLDS)]
    probabilities = np.concatenate([answer_probabilities([row], by_fold[fold]) for fold, row, _ in pairs])
    labels, chosen = np.array([label for *_, label in pairs]), probabilities[:, :2].argmax(axis=1)
    facts = sum(own is not None for _, own, _ in gold)
    for least in (0.4, 0.5, 0.6, 0.7, 0.8):
        is_read = probabilities[:, :2].max(axis=1) >= least
        right, flipped = (100 * (is_read & (labels == side)).sum() / facts for side in (chosen, 1 - chosen))
        stray = 100 * (is_read & (labels == NOTHING)).sum() / facts
        print(f"at {least}, for each 100 facts: {right:.1f} right, {flipped:.1f} flipped, {stray:.1f} stray readings")
    if arguments.write:
        lines = ",\n".join(f' "{name}": {pair}' for name, pair in fit_without(None).items())
        COEFFICIENTS_FILE.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
