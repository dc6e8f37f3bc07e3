"""Plug in your own reader: luigi --module workflow Evaluate --reader own_reader:BoostedReader

It decides from a few counts, with gradient-boosted trees. Clausewise writes its follow-up questions.
"""

import re

import lightgbm
import numpy as np

from labeling import DECISIONS
from model import Case, Verdict


def features(case: Case) -> list[float]:
    """Return the numbers that the trees read."""
    question_words, rule_words = (set(re.findall(r"\w{4,}", text.lower())) for text in (case.question, case.rule_text))
    answers = [turn.answer for turn in case.history]
    return [
        len(question_words & rule_words) / (len(question_words) or 1),
        len(case.units) - len(answers),
        sum(unit.kind == "bullet" for unit in case.units),
        answers.count(True),
        answers.count(False),
        answers[-1] if answers else 0.5,
        bool(case.scenario),
    ]


class BoostedReader:
    """A reader needs `train`, `load` and `decide`, and no base class."""

    def __init__(self, trees):
        self.trees = trees

    @classmethod
    def train(cls, rows, folder, job):
        """Learn from the rows of labels/, and write the trees into `folder`."""
        rows = [row for row in rows if row["decision"] and not row["tuning"]]
        inputs = np.array([features(Case.from_row(row)) for row in rows])
        data = lightgbm.Dataset(inputs, [DECISIONS.index(row["decision"]) for row in rows])
        settings = {"objective": "multiclass", "num_class": len(DECISIONS), "num_threads": 1, "verbosity": -1}
        lightgbm.train({**settings, "seed": job.seed}, data, 50).save_model(folder / "trees.txt")

    @classmethod
    def load(cls, folder, runtime):
        """Return the reader that `train` left in `folder`."""
        return cls(lightgbm.Booster(model_file=folder / "trees.txt"))

    def decide(self, cases):
        """Return the likeliest decision for each case, with its probability."""
        probabilities = self.trees.predict(np.array([features(case) for case in cases]), num_threads=1)
        return [Verdict(DECISIONS[row.argmax()], row.max()) for row in probabilities]
