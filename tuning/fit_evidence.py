"""Fit the heads with which replies and scenarios are judged, and print their cross-validated figures.

    python tuning/fit_evidence.py DATA/people/replies/train.jsonl [--write]

The file holds Circa's replies (Louis et al. 2020). `evidence_examples.py` describes the rest of the data.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import numpy as np
from evidence_examples import FOLDS, Example, Said, examples_in, labelled
from scipy.optimize import minimize
from scipy.special import softmax

from clausewise.networks.text_models import PairEncoder, SentenceEncoder
from labeling.evidence.judge import ANY_MODEL, Judge, Kind, all_cues, probe_of
from labeling.evidence.replies.meaning import judged_replies
from labeling.evidence.replies.reading import read_without_model
from labeling.evidence.scenarios import ScenarioReader
from labeling.records import FOR_THE_MODEL
from labeling.semantic_models import EMBEDDING_MODEL, EVIDENCE_MODEL, HEADS_FOLDER

CUE_PENALTY, SHARED_PENALTY, OWN_PENALTY = 1, 400, 800
CAUTION = 1.0
"""Logits alone miss many near misses, and may be another model's. So heads on them lose these log-odds of an answer."""
KINDS = get_args(Kind)


def fit(examples: Sequence[Example], encoder: PairEncoder, reads_state: bool) -> dict[str, Any]:
    """Each kind's head: a softmax over Yes, No and neither, by penalised maximum likelihood.

    A head's weights on the model's state are the sum of its own and those that all share, so each learns from all.
    """
    encoded = encoder.encode([statement[1:3] for statement, _ in examples])
    cues = [all_cues(statement, pair) for (statement, _), pair in zip(examples, encoded, strict=True)]
    states = np.array([pair.state if reads_state else [] for pair in encoded], np.float32)
    mean, spread = states.mean(axis=0), states.std(axis=0) + 1e-3
    rows = {kind: [i for i, (statement, _) in enumerate(examples) if statement.kind == kind] for kind in KINDS}
    names = {kind: list(cues[rows[kind][0]]) for kind in KINDS}
    inputs = {
        kind: np.hstack([[list(cues[i].values()) for i in rows[kind]], (states[rows[kind]] - mean) / spread], dtype="f")
        for kind in KINDS
    }
    is_right = np.array([[answer in right for answer in (True, False, None)] for _, right in examples])
    size = len(mean)
    penalties = [[SHARED_PENALTY] * size, *([CUE_PENALTY] * len(names[kind]) + [OWN_PENALTY] * size for kind in KINDS)]
    # The search moves in units in which every penalty is 1, where it converges far sooner.
    scale, cuts = np.concatenate(penalties)[:, None] ** -0.5, np.cumsum(list(map(len, penalties)))[:-1]

    def weights_of(flat: np.ndarray) -> list[np.ndarray]:
        shared, *own = np.split(flat.reshape(-1, 3) * scale, cuts)
        return [weights + np.pad(shared, ((len(weights) - size, 0), (0, 0))) for weights in own]

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradients = flat @ flat / 2, []
        for kind, weights in zip(KINDS, weights_of(flat), strict=True):
            probabilities = softmax((inputs[kind] @ weights.astype("f")).astype(float), axis=1)
            right = probabilities * is_right[rows[kind]]
            loss -= np.log(right.sum(axis=1)).sum()
            gradients.append(inputs[kind].T @ (probabilities - right / right.sum(axis=1, keepdims=True)).astype("f"))
        shared = sum(gradient[len(gradient) - size :] for gradient in gradients)
        return loss, (np.vstack([shared, *gradients]) * scale).ravel() + flat

    best = minimize(loss_and_gradient, np.zeros(3 * len(scale)), jac=True, method="L-BFGS-B", tol=1e-6).x
    heads = {}
    for kind, weights in zip(KINDS, weights_of(best), strict=True):
        on_cues, on_state = np.split(weights[:, :2] - weights[:, 2:], [len(names[kind])])
        on_state = (on_state / spread[:, None]).round(4)
        on_cues[names[kind].index("bias")] -= mean @ on_state
        on_cues[names[kind].index("bias")] -= 0 if reads_state else CAUTION
        heads[kind] = {"cues": dict(zip(names[kind], on_cues.round(3).tolist(), strict=True))}
        heads[kind] |= {"state": on_state.T.tolist()} if reads_state else {}
    return heads


def answers_to(said: Said, reader: ScenarioReader) -> list[bool | None]:
    """The answer that is read to each question."""
    if said.is_reply:
        reply = read_without_model(said.claims[0].question, said.words)
        return [judged_replies([reply], reader.judge)[0].holds if reply.reading in FOR_THE_MODEL else reply.answer]
    (findings,) = reader.read([(said.words, said.claims)])
    return [f.if_sure().reversed_if(claim.negated).holds for f, claim in zip(findings, said.claims, strict=True)]


def report(read: Sequence[tuple[Said, Sequence[bool | None]]]) -> None:
    """Print, for each source and kind, how the statements that settle a condition fare, and those that do not."""
    counts: dict[str, Counter] = defaultdict(Counter)
    for said, answers in read:
        for answer, right in zip(answers, said.answers, strict=True):
            for group in {said.source, f"{said.source}, {said.kind}".removesuffix(", ")}:
                counts[group].update(
                    {"open": 1, "guessed": answer is not None}
                    if right is None
                    else {"settling": 1, "right": answer is right, "flipped": answer is (not right)}
                )
    for group, count in sorted(counts.items()):
        settling, left_open = max(1, count["settling"]), max(1, count["open"])
        print(
            f"{group:26} {count['settling']:4} settle it: {count['right'] / settling:6.1%} right, "
            f"{count['flipped'] / settling:5.1%} flipped. {count['open']:4} do not: "
            f"{count['guessed'] / left_open:5.1%} guessed"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("circa", type=Path)
    parser.add_argument("--entailment-model", default=EVIDENCE_MODEL)
    parser.add_argument("--any-model", action="store_true", help="read the logits alone, to suit any model")
    parser.add_argument("--write", action="store_true", help="store the heads, in place of any for this model")
    arguments = parser.parse_args()
    sentences, pairs = SentenceEncoder(EMBEDDING_MODEL), PairEncoder(arguments.entailment_model)
    sayings = [(said, list(examples_in(said, sentences))) for said in labelled(arguments.circa)]

    def fit_without(fold: int | None) -> dict[str, Any]:
        examples = [example for said, examples in sayings if said.fold != fold for example in examples]
        return fit(examples, pairs, not arguments.any_model)

    heads = fit_without(None)
    if arguments.write:
        name = ANY_MODEL if arguments.any_model else Path(arguments.entailment_model).name
        heads |= {} if arguments.any_model else {"probe": probe_of(pairs).round(4).tolist()}
        lines = ",\n".join(f' "{key}": {json.dumps(value)}' for key, value in heads.items())
        (HEADS_FOLDER / f"{name}.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
    readers = [ScenarioReader(sentences, Judge(pairs, fit_without(fold))) for fold in range(FOLDS)]
    report([(said, answers_to(said, readers[said.fold])) for said, _ in sayings])


if __name__ == "__main__":
    main()
