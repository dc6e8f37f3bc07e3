"""Fit the coefficients that tell whether a question is a rule's own in other words, and print the figures.

    python tuning/fit_questions.py [--write]

`questions.jsonl` is model-written. For rules of `rules.jsonl`, it has questions that ask the `same`, and `other` ones.
The figures are cross-validated by rule.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from labeling.evidence.reader import EvidenceReader
from labeling.rulebook.rules import BookRule
from model.readers.rulebook.same_question import COEFFICIENTS_FILE, by_words, features

FOLDS, PENALTY = 5, 0.3


def rows_of(name: str) -> list[dict]:
    return [json.loads(line) for line in Path(__file__).with_name(name).read_text("utf-8").splitlines()]


def fit(rows: np.ndarray, is_same: np.ndarray) -> np.ndarray:
    def loss(weights: np.ndarray) -> float:
        return PENALTY * weights @ weights - log_expit(np.where(is_same, 1, -1) * (rows @ weights)).sum()

    return minimize(loss, np.zeros(rows.shape[1])).x


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="replace the coefficients")
    is_writing = parser.parse_args().write
    rules = {row["question"]: BookRule(row["rule_text"], row["question"], (), "") for row in rows_of("rules.jsonl")}
    examples = [
        ((asked, rules[row["question"]]), kind == "same", number % FOLDS)
        for number, row in enumerate(rows_of("questions.jsonl"))
        for kind in ("same", "other")
        for asked in row[kind]
    ]
    pairs, is_same, folds = [e[0] for e in examples], *(np.array([e[i] for e in examples]) for i in (1, 2))
    probabilities = np.array([by_words(*pair) for pair in pairs], float)
    is_unclear = np.isnan(probabilities)

    def report(name: str, answered: np.ndarray) -> None:
        counts = (f"{answered[side].sum()} of {side.sum()}" for side in (is_same, ~is_same))
        print("{}: answers {} that ask the same, and {} others".format(name, *counts))

    report("By words", probabilities > 0)
    named = features(pairs, EvidenceReader())
    rows = np.array([list(row.values()) for row in named])
    for fold in range(FOLDS):
        learnt_from, held_out = is_unclear & (folds != fold), is_unclear & (folds == fold)
        probabilities[held_out] = expit(rows[held_out] @ fit(rows[learnt_from], is_same[learnt_from]))
    for least in (0.5, 0.6, 0.7, 0.8, 0.9):
        report(f"With the models, from {least}", probabilities >= least)
    if is_writing:
        weights = fit(rows[is_unclear], is_same[is_unclear]).round(3).tolist()
        COEFFICIENTS_FILE.write_text(json.dumps(dict(zip(named[0], weights, strict=True)), indent=2) + "\n")


if __name__ == "__main__":
    main()
