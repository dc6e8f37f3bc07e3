"""Reads a scenario against each unit, with a pretrained entailment cross-encoder."""

import dataclasses
import random
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import torch
from transformers import AutoModelForSequenceClassification, set_seed

from clausewise.batching import infer, pad_tokens
from clausewise.errors import ClausewiseError, shorten
from clausewise.networks import choose_device, load_network, save_network
from clausewise.pretrained import load_pretrained, max_length
from clausewise.training import Job, train
from labeling.records import STATES, Utterance
from labeling.retelling import in_first_person
from model.examples import Example, split_tuning, texts_of
from model.factored.folds import folds_by_tree
from model.factored.settings import ScenarioSettings
from segmenter.units import Span

Pair = tuple[str, str]
"""A scenario, and a unit as a statement."""

_LEADING = re.compile(r"^(?:[#*•\-\s]+|(?:and|or|but|if|when|as long as)\s+)+", re.IGNORECASE)
_LEAST_UNIT_TOKENS = 32


def pair_of(utterance: Utterance, unit: Span) -> Pair:
    """Return the utterance's scenario, and the unit at offsets `unit` as a statement.

    People tell scenarios in the first person, so the unit is put that way too.
    """
    text = " ".join(utterance.rule_text[unit[0] : unit[1]].replace("’", "'").split())
    return " ".join(utterance.scenario.split()), in_first_person(_LEADING.sub("", text).rstrip(",;:") or text)


class ScenarioModel:
    """An entailment cross-encoder with its tokenizer and settings."""

    def __init__(self, network: Any, tokenizer: Any, settings: ScenarioSettings) -> None:
        self.network, self.tokenizer, self.settings = network, tokenizer, settings
        # An NLI model's outputs keep their meanings; any other model's are given them.
        output_of = {name.lower(): int(index) for index, name in network.config.id2label.items()}
        self.outputs = [output_of[state] for state in STATES] if output_of.keys() == set(STATES) else [0, 1, 2]

    @classmethod
    def load(cls, folder: Path, device: str = "auto") -> Self:
        """Return the model that `save` wrote to `folder`, on `device`."""

        def build(config: Any, settings: dict[str, Any]) -> Any:
            return AutoModelForSequenceClassification.from_config(config, trust_remote_code=False)

        network, tokenizer, settings = load_network(folder, "scenario model", build, device)
        return cls(network, tokenizer, ScenarioSettings(**settings))

    def save(self, folder: Path) -> None:
        """Write the weights, tokenizer and settings to `folder`."""
        save_network(folder, "scenario model", self.network, self.network.config, self.tokenizer, self.settings)

    def windows(self, pair: Pair) -> list[list[int]]:
        """Return the token ids of the scenario with each piece of the unit that fits beside it."""
        scenario, unit = self.tokenizer(list(pair), add_special_tokens=False)["input_ids"]
        limit, cls, sep = max_length(self.network), self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        room = limit - len(scenario) - 3
        if room < _LEAST_UNIT_TOKENS:
            raise ClausewiseError(
                f"The scenario {shorten(pair[0])} takes {len(scenario):,} tokens, which leaves no room for a "
                f"condition in the encoder's {limit}. Shorten it."
            )
        return [[cls, *scenario, sep, *unit[start : start + room], sep] for start in range(0, len(unit) or 1, room)]

    def score(self, pairs: Iterable[Pair]) -> dict[Pair, list[float]]:
        """Return each pair's probability of each of `STATES`. A long unit gets those of its least neutral window."""

        def step(**inputs: torch.Tensor) -> Any:
            return self.network(**inputs).logits.softmax(-1)[:, self.outputs].tolist()

        windows = [(pair, ids) for pair in dict.fromkeys(pairs) for ids in self.windows(pair)]
        window_scores = infer(self.network, step, [ids for _, ids in windows], self.collate, len)
        scores: dict[Pair, list[float]] = {}
        for (pair, _), states in zip(windows, window_scores, strict=True):
            scores[pair] = min(scores.get(pair, states), states, key=lambda probabilities: probabilities[2])
        return scores

    def collate(self, batch: Sequence[list[int]]) -> dict[str, torch.Tensor]:
        """Return the network's inputs for a batch of windows."""
        return pad_tokens(batch, self.tokenizer.pad_token_id)


def train_scenario(
    examples: Sequence[Example], settings: ScenarioSettings, job: Job
) -> tuple[ScenarioModel, dict[Pair, list[float]]]:
    """Return the model, and out-of-fold scores: each training pair's, from a copy that never saw its rule text.

    The combiner learns from those scores how far to trust the model. The copies' weights are then averaged, which costs
    no further training.
    """
    training, tuning = split_tuning([e for e in examples if e.utterance.decision], "utterances with an answer")
    folds = folds_by_tree(examples, settings.folds)
    scores: dict[Pair, list[float]] = {}
    mean_weights: dict[str, torch.Tensor] = {}
    for fold in range(settings.folds):
        other_folds, held_out = (
            [e for e in training if (folds[e.utterance.tree_id] == fold) == side] for side in (False, True)
        )
        checkpoints = job.checkpoints and job.checkpoints / f"fold-{fold}"
        model = _fine_tune(
            other_folds, texts_of(training), settings, dataclasses.replace(job, checkpoints=checkpoints), fold
        )
        scores |= model.score(_open_pairs(held_out))
        for name, weight in model.network.state_dict().items():
            mean_weights[name] = mean_weights.get(name, 0) + weight / settings.folds
    model.network.load_state_dict(mean_weights)
    return model, scores | model.score(_open_pairs(tuning))


def _open_pairs(examples: Iterable[Example]) -> list[Pair]:
    with_scenario = (example for example in examples if example.utterance.scenario and not example.augmentation)
    return [
        pair_of(e.utterance, unit)
        for e in with_scenario
        for index, unit in enumerate(e.units)
        if index not in e.settled_by_history
    ]


def _fine_tune(
    examples: Sequence[Example], texts: list[str], settings: ScenarioSettings, job: Job, fold: int
) -> ScenarioModel:
    set_seed(job.seed)
    network, tokenizer = load_pretrained(settings.model, AutoModelForSequenceClassification, texts, num_labels=3)
    model = ScenarioModel(network.to(choose_device(job.device)).eval(), tokenizer, settings)
    pairs = _training_pairs(examples, settings.neutral_ratio, random.Random(job.seed))
    items = [(ids, model.outputs[STATES.index(state)]) for pair, state in pairs for ids in model.windows(pair)]

    def collate(batch: Sequence[tuple[list[int], int]]) -> dict[str, torch.Tensor]:
        return {**model.collate([ids for ids, _ in batch]), "labels": torch.tensor([label for _, label in batch])}

    if items:  # Without evidence there is nothing to tune on, and the pretrained model reads as it is.
        name = f"scenario {fold + 1}/{settings.folds}"
        train(name, network, items, collate=collate, length=lambda i: len(i[0]), score=None, settings=settings, job=job)
    return model


def _training_pairs(
    examples: Sequence[Example], neutral_ratio: float, generator: random.Random
) -> list[tuple[Pair, str]]:
    """The pairs that evidence settles, at most as many that augmentation does, and a sample of neutral ones."""
    real: dict[Pair, str] = {}
    augmented: dict[Pair, str] = {}
    neutral: dict[Pair, str] = {}
    repeated = set()  # A scenario may well repeat what the history answered, so those pairs have no known state.
    for e in (example for example in examples if example.utterance.scenario):
        for index, (unit, state) in enumerate(zip(e.units, e.entailment, strict=True)):
            pair = pair_of(e.utterance, unit)
            if index in e.settled_by_history and index not in e.settled_by_scenario:
                repeated.add(pair)
            elif state:
                (neutral if state == "neutral" else augmented if e.augmentation else real)[pair] = state

    def sample(pairs: Iterable[tuple[Pair, str]], count: float) -> list[tuple[Pair, str]]:
        listed = list(pairs)
        return generator.sample(listed, min(len(listed), round(count)))

    settled = [*real.items(), *sample(augmented.items(), len(real) / 2 or len(augmented))]
    unsettled = (
        item for item in neutral.items() if item[0] not in real and item[0] not in augmented and item[0] not in repeated
    )
    return settled + sample(unsettled, neutral_ratio * len(settled))
