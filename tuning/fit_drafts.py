"""Fits the drafter's weights: python tuning/fit_drafts.py [--write] [RULEBOOK ...]

It learns from the model-written rules of this folder and of the sample's log: first which sentences bear on the
answer, and then a draft's certainty, by comparing each draft with its rule's own logic. The patterns were written with
all but unseen_drafts.jsonl in view, so that file counts for more. It prints cross-validated figures, and then those of
the stored weights on each checked RULEBOOK.
"""

import json
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from clausewise.networks.text_models import EntailmentModel, PairEncoder
from labeling.evidence.judge import probe_of
from labeling.rulebook.drafting import pertinence
from labeling.rulebook.drafting.blocks import blocks_of
from labeling.rulebook.drafting.certainty import AGREEMENT, features
from labeling.rulebook.drafting.clauses import ClauseReader
from labeling.rulebook.drafting.comparing import is_right
from labeling.rulebook.drafting.drafts import Draft, Passage, draft_rule
from labeling.rulebook.drafting.second_reading import SecondReading
from labeling.rulebook.drafting.structure import clause_reader, read_provisions
from labeling.rulebook.drafting.weights import stored_weights
from labeling.rulebook.file.reading import read_rulebook, sound_rules
from labeling.rulebook.formulas import ids_in
from labeling.semantic_models import DRAFT_WEIGHTS_FILE, ENTAILMENT_MODEL
from pipelines.sample import AGENT_RULES
from segmenter.english.cleaning import plain_copy
from segmenter.units import Span

HERE = Path(__file__).parent
FILES = [
    *(HERE / f"{name}.jsonl" for name in ("rules", "drafts", "long_drafts")),
    AGENT_RULES,
]
UNSEEN = HERE / "unseen_drafts.jsonl"
WITHOUT_LOGIC = HERE / "passages.jsonl"
FOLDS, UNSEEN_WEIGHT = 5, 2
HEAD_PENALTY, BIAS_SCALE = 50, 10


class Row(NamedTuple):
    """One case to learn from."""

    signs: Mapping[str, float]
    is_so: bool
    fold: int
    weight: int = 1


def fold_of(text: str) -> int:
    return zlib.crc32(text.encode()) % FOLDS


def logistic(values: np.ndarray, truths: np.ndarray, counts: np.ndarray, penalty: float, bounds=None) -> np.ndarray:
    """The weights of a logistic regression, whose first column is the bias."""

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, penalised = values @ weights, np.r_[0, weights[1:]]
        loss = counts @ np.logaddexp(0, (1 - 2 * truths) * scores) + penalty * penalised @ penalised
        return loss, values.T @ (counts * (expit(scores) - truths)) + 2 * penalty * penalised

    return minimize(loss_and_gradient, np.zeros(values.shape[1]), jac=True, method="L-BFGS-B", bounds=bounds).x


def fit(rows: Sequence[Row], penalty: float, only_lowering: bool) -> tuple[dict[str, float], np.ndarray]:
    """Return each sign's weight, and each row's probability by weights that were fitted without its fold."""
    names = list(rows[0].signs)
    values = np.array([[row.signs.get(name, 0) for name in names] for row in rows])
    truths, folds, counts = (np.array(column) for column in list(zip(*rows, strict=True))[1:])
    bounds = [(None, 0 if only_lowering and name not in ("bias", AGREEMENT) else None) for name in names]
    weights = np.array([logistic(values, truths, counts * (folds != n), penalty, bounds) for n in range(FOLDS + 1)])
    return dict(zip(names, weights[-1].round(3).tolist(), strict=True)), expit((values * weights[folds]).sum(axis=1))


def quoted_rules(files: Sequence[Path]) -> Iterator[tuple[ClauseReader, str, list[Span]]]:
    """A reader of each rule that has conditions, its question, and where its quotes are in the reader's text."""
    for rule in (json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()):
        text = rule["rule_text"]
        starts = {condition["quote"]: text.index(condition["quote"]) for condition in rule["conditions"]}
        if quotes := [plain_copy(text).copied(start, start + len(quote)) for quote, start in starts.items()]:
            yield clause_reader(Passage(text).rule), rule["question"], quotes


def later_sentences(files: Sequence[Path]) -> Iterator[Row]:
    """Each provision after a text's first, and whether one of the rule's conditions is in it."""
    for reader, question, quotes in quoted_rules(files):
        provisions = read_provisions(reader, list(blocks_of(reader.text)), question)
        for index, provision in list(enumerate(provisions))[1:]:
            leaves = [reader.leaves[int(name)].span for name in ids_in(provision.formula)]
            is_so = any(start < last and first < end for start, end in quotes for first, last in leaves)
            yield Row(
                pertinence.signs(reader.text, provision, provisions[:index], question), is_so, fold_of(reader.text)
            )


def fit_heads(files: Sequence[Path], reading: SecondReading) -> list[dict]:
    """A head that was fitted without each fold, and last, one that was fitted to all."""
    states, truths, folds = [], [], []
    for reader, question, quotes in quoted_rules(files):
        blocks = [block for block in blocks_of(reader.text) if block.span != (0, 0)]
        states += list(reading.states([reader.text[slice(*block.span)] for block in blocks], question))
        truths += [any(block.span[0] <= start < block.end for start, _ in quotes) for block in blocks]
        folds += [fold_of(reader.text)] * len(blocks)
    mean, spread, heads = np.mean(states, axis=0), np.std(states, axis=0), []
    values = np.column_stack([np.full(len(states), BIAS_SCALE), (np.array(states) - mean) / spread])
    for kept in (np.array(folds) != fold for fold in range(FOLDS + 1)):
        weights = logistic(values, np.array(truths), kept, HEAD_PENALTY)
        on_state = (weights[1:] / spread).round(4)
        heads.append({"bias": round(BIAS_SCALE * weights[0] - mean @ on_state, 3), "state": on_state.tolist()})
    return heads


def drafted(files: list[Path], readings: Sequence[SecondReading | None]) -> list[tuple[Draft, bool]]:
    """Each rule's draft, by the reading of its fold, and whether that is right."""
    rules = [rule for file in files for rule in sound_rules(read_rulebook(file), file)]
    drafts = [
        draft_rule(Passage(r.rule_text, r.question), readings[fold_of(plain_copy(r.rule_text).text)]) for r in rules
    ]
    return [(draft, is_right(draft.rule, rule)) for draft, rule in zip(drafts, rules, strict=True)]


def report(title: str, certainties: np.ndarray, rights: np.ndarray) -> None:
    bands = {"under 0.5": (0, 0.5), "0.5 to 0.9": (0.5, 0.9), "0.9 or more": (0.9, 2)}
    inside = {name: rights[(low <= certainties) & (certainties < high)] for name, (low, high) in bands.items()}
    print(
        f"{title}: {rights.sum()} of {len(rights)} right;", *(f"{n}: {r.sum()} of {len(r)};" for n, r in inside.items())
    )


def main(arguments: list[str]) -> None:
    model, quoted = EntailmentModel.shared(ENTAILMENT_MODEL), [*FILES, UNSEEN, WITHOUT_LOGIC]
    sentences, fitted = list(later_sentences(quoted)), {}
    fitted["pertinence"], held_out = fit(sentences, penalty=0.3, only_lowering=False)
    errors = sum((chance >= 0.5) != row.is_so for chance, row in zip(held_out, sentences, strict=True))
    print(f"later sentences, cross-validated: {errors} of {len(sentences)} are misjudged by their signs")
    *heads, head = fit_heads(quoted, SecondReading(model))
    if "--write" in arguments:
        stored_weights().update(fitted)  # The certainty is that of drafts made with these.
    for kind, readings in {"words": [None] * FOLDS, "model": [SecondReading(model, own) for own in heads]}.items():
        seen, unseen = ([trial for trial in drafted(files, readings) if trial[0].signs] for files in (FILES, [UNSEEN]))
        rows = [
            Row(features(draft.signs), right, number % FOLDS, 1 if number < len(seen) else UNSEEN_WEIGHT)
            for number, (draft, right) in enumerate(seen + unseen)
        ]
        fitted[kind], held_out = fit(rows, penalty=0.3, only_lowering=True)
        rights = np.array([row.is_so for row in rows])
        report(f"{kind}, cross-validated", held_out, rights)
        report(f"{kind}, on the unseen", held_out[len(seen) :], rights[len(seen) :])
    if "--write" in arguments:
        fitted["head"] = head | {"probe": probe_of(PairEncoder.shared(ENTAILMENT_MODEL)).round(4).tolist()}
        stored_weights().update(fitted)
        lines = ",\n".join(f' "{name}": {json.dumps(weights)}' for name, weights in fitted.items())
        DRAFT_WEIGHTS_FILE.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
    for file in (Path(argument) for argument in arguments if argument != "--write"):
        trials = drafted([file], [SecondReading.of(ENTAILMENT_MODEL)] * FOLDS)
        report(file.name, np.array([draft.rule.certainty for draft, _ in trials]), np.array([r for _, r in trials]))


if __name__ == "__main__":
    main(sys.argv[1:])
