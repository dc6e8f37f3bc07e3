"""Fits a draft's certainty: python tuning/fit_certainty.py [--write] [RULEBOOK ...]

It drafts the model-written rules of this folder and of the sample's log, and compares each draft with its rule's own
logic. The patterns were written with all but unseen_drafts.jsonl in view, so that file counts for more. It prints
cross-validated figures, and then those of the stored weights on each checked RULEBOOK.
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from clausewise.networks.text_models import EntailmentModel
from labeling.rulebook.drafting.certainty import features
from labeling.rulebook.drafting.comparing import is_right
from labeling.rulebook.drafting.drafts import Draft, Passage, draft_rule
from labeling.rulebook.drafting.second_reading import SecondReading
from labeling.rulebook.file.reading import read_rulebook, sound_rules
from labeling.semantic_models import CERTAINTY_WEIGHTS_FILE, ENTAILMENT_MODEL

HERE = Path(__file__).parent
FILES = [HERE / "rules.jsonl", HERE / "drafts.jsonl", HERE.parent / "pipelines" / "sample" / "agent_rules.jsonl"]
UNSEEN = HERE / "unseen_drafts.jsonl"
FOLDS, PENALTY, UNSEEN_WEIGHT = 5, 1.0, 2


def drafted(files: list[Path], reading: SecondReading | None) -> list[tuple[Draft, bool]]:
    rules = [rule for file in files for rule in sound_rules(read_rulebook(file), file)]
    drafts = [draft_rule(Passage(rule.rule_text, rule.question), reading) for rule in rules]
    return [(draft, is_right(draft.rule, rule)) for draft, rule in zip(drafts, rules, strict=True)]


def fit(rows: np.ndarray, rights: np.ndarray, counts: np.ndarray, names: list[str]) -> np.ndarray:
    """Logistic regression, in which a doubt can only lower the certainty."""

    def loss(weights: np.ndarray) -> float:
        return counts @ np.logaddexp(0, (1 - 2 * rights) * (rows @ weights)) + PENALTY * (weights[1:] ** 2).sum()

    bounds = [(None, None) if name in ("bias", "agreement") else (None, 0) for name in names]
    return minimize(loss, np.zeros(len(names)), bounds=bounds).x


def report(title: str, certainties: np.ndarray, rights: np.ndarray) -> None:
    bands = {"under 0.5": (0, 0.5), "0.5 to 0.9": (0.5, 0.9), "0.9 or more": (0.9, 2)}
    inside = {name: rights[(low <= certainties) & (certainties < high)] for name, (low, high) in bands.items()}
    print(
        f"{title}: {rights.sum()} of {len(rights)} right;", *(f"{n}: {r.sum()} of {len(r)};" for n, r in inside.items())
    )


def main(arguments: list[str]) -> None:
    readings = {"words": None, "model": SecondReading(EntailmentModel.shared(ENTAILMENT_MODEL))}
    fitted = {}
    for kind, reading in readings.items():
        seen, unseen = ([trial for trial in drafted(files, reading) if trial[0].signs] for files in (FILES, [UNSEEN]))
        names = list(features(seen[0][0].signs))
        rows = np.array([list(features(draft.signs).values()) for draft, _ in seen + unseen])
        rights = np.array([right for _, right in seen + unseen])
        counts = np.array([1] * len(seen) + [UNSEEN_WEIGHT] * len(unseen))
        held_out = np.zeros(len(rows))
        for left_out in (np.arange(len(rows)) % FOLDS == fold for fold in range(FOLDS)):
            held_out[left_out] = expit(
                rows[left_out] @ fit(rows[~left_out], rights[~left_out], counts[~left_out], names)
            )
        print(f"{kind}, log loss: {-counts @ np.log(np.where(rights, held_out, 1 - held_out)) / counts.sum():.3f}")
        report(f"{kind}, cross-validated", held_out, rights)
        report(f"{kind}, on the unseen", held_out[len(seen) :], rights[len(seen) :])
        fitted[kind] = dict(zip(names, fit(rows, rights, counts, names).round(3).tolist(), strict=True))
    for file in (Path(argument) for argument in arguments if argument != "--write"):
        trials = drafted([file], readings["model"])
        report(file.name, np.array([draft.rule.certainty for draft, _ in trials]), np.array([r for _, r in trials]))
    if "--write" in arguments:
        CERTAINTY_WEIGHTS_FILE.write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])
