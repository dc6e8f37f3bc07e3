"""Fit the weights of the votes on scenarios, and print their cross-validated figures.

    python tuning/fit_scenarios.py RUN ... [--entailment-model M] [--write]

Each RUN is the folder of a BuildLabels run on data that has evidence. The stored weights are from ShARC, and from
`--data tuning/rules.jsonl --format pipelines.sample.agent_log:exact_rows`. Train's evidence is hidden from the votes,
and gives the right labels for the units that an utterance's history leaves open.

ShARC has every dialogue with no scenario, and a log has few. So the weights are also fitted and measured with most or
all of those taken away.
"""

import argparse
import dataclasses
import json
import random
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from labeling.dialogue.entailment import label_utterance
from labeling.evidence.reader import EvidenceReader
from labeling.records import STATES, Utterance
from labeling.rule import Rule
from labeling.scenario.cases import scenario_cases
from labeling.scenario.labeler import GIVEN_WEIGHTS, ScenarioLabeler, features, weigh
from labeling.scenario.records import ScenarioVote
from labeling.semantic_models import ENTAILMENT_MODEL, SCENARIO_WEIGHTS_FILE
from pipelines.tables.records import alignments_by_rule, units_by_rule
from pipelines.tables.shards import read_rows, shard_files

FOLDS, PENALTY = 5, 1.0
SHARES_OF_PRECEDENTS = (1.0, 0.3, 0.0)


class Example(NamedTuple):
    """The votes on one unit of one utterance, and the state that its evidence gives."""

    votes: Sequence[ScenarioVote]
    state: str
    fold: int
    share_of_precedents: float


def examples_in(run: Path, labeler: ScenarioLabeler) -> Iterator[Example]:
    rows = list(read_rows(shard_files(run / "utterances", "train")))
    units, alignments = (read_rows(shard_files(run / table)) for table in ("units", "alignments"))
    units_of, alignments_of = units_by_rule(units), alignments_by_rule(alignments)
    rules = {row["rule_text"]: Rule(row["rule_text"], units_of[row["rule_id"]]) for row in rows}
    aligned = {row["rule_text"]: alignments_of[row["rule_id"]] for row in rows}
    utterances = list(map(Utterance.from_row, rows))
    cases = scenario_cases((utterance._replace(evidence=None) for utterance in utterances), rules, aligned)
    found, draw = labeler.findings(list(cases.values())), random.Random(0)
    for share in SHARES_OF_PRECEDENTS:
        thinned = [
            dataclasses.replace(
                case, precedents={p for p in sorted(case.precedents, key=repr) if draw.random() < share}
            )
            for case in cases.values()
        ]
        votes = dict(zip(cases, labeler.votes(thinned, found), strict=True))
        for utterance in (utterance for utterance in utterances if utterance.scenario):
            text, fold = utterance.rule_text, zlib.crc32((utterance.source_url or utterance.rule_text).encode()) % FOLDS
            gold = label_utterance(utterance, len(rules[text].units), aligned[text], "as-written")
            answered = {source.unit_index for source in gold.sources if source.origin == "history"}
            for index, state in enumerate(gold.entailment):
                if state and index not in answered:
                    yield Example(votes[text, utterance.split, utterance.scenario][index], state, fold, share)


def fit(examples: Sequence[Example]) -> dict[str, float]:
    """A softmax over the three states, by penalised maximum likelihood."""
    kept = [example for example in examples if not any(vote.function in GIVEN_WEIGHTS for vote in example.votes)]
    counts = Counter((tuple(example.votes), STATES.index(example.state)) for example in kept)
    named = [features(votes) for votes, _ in counts]
    names = sorted({name for rows in named for row in rows for name, value in row.items() if value})
    inputs = np.array([[[row.get(name, 0.0) for name in names] for row in rows] for rows in named])
    targets = np.eye(3)[[state for _, state in counts]] * np.array(list(counts.values()))[:, None]

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(inputs @ weights, axis=1)
        errors = np.exp(logs) * targets.sum(axis=1, keepdims=True) - targets
        gradient = np.einsum("ns,nsf->f", errors, inputs) + 2 * PENALTY * weights
        return PENALTY * weights @ weights - (targets * logs).sum(), gradient

    best = minimize(loss_and_gradient, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, best.round(3).tolist(), strict=True))


def report(examples: Sequence[Example], weights_by_fold: Sequence[Mapping[str, float]]) -> None:
    for share in SHARES_OF_PRECEDENTS:
        pairs = Counter(
            (example.state, weigh(example.votes, weights_by_fold[example.fold], GIVEN_WEIGHTS, None).state)
            for example in examples
            if example.share_of_precedents == share
        )
        for name, states in (("settled", STATES[:2]), ("open", STATES[2:])):
            right = sum(pairs[state, state] for state in states)
            wanted, given = (sum(n for pair, n in pairs.items() if pair[side] in states) for side in (0, 1))
            print(
                f"  With {share:4.0%} of the dialogues that have no scenario, finds {right / wanted:.1%} of "
                f"{wanted:,} {name} units, and {right / max(1, given):.1%} of its {given:,} are right"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("runs", type=Path, nargs="+")
    parser.add_argument("--entailment-model", default=ENTAILMENT_MODEL)
    parser.add_argument("--write", action="store_true", help="replace the weights")
    arguments, fitted = parser.parse_args(), {}
    for name, model in (("without models", None), ("with models", arguments.entailment_model)):
        by_run = {run: list(examples_in(run, ScenarioLabeler(EvidenceReader(model)))) for run in arguments.runs}
        examples = [example for of_run in by_run.values() for example in of_run]
        weights_by_fold = [fit([example for example in examples if example.fold != fold]) for fold in range(FOLDS)]
        for run, of_run in by_run.items():
            print(f"{run}, {name}")
            report(of_run, weights_by_fold)
        fitted[name] = fit(examples)
    if arguments.write:
        SCENARIO_WEIGHTS_FILE.write_text(json.dumps(fitted, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
