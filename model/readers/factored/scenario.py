"""Reads a scenario against each unit, with a pretrained entailment cross-encoder."""

import dataclasses
import random
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import torch
from transformers import AutoModelForSequenceClassification, set_seed

from clausewise.networks.batching import infer, pad, pad_tokens
from clausewise.networks.descriptions import damaged, read_description
from clausewise.networks.pretrained import load_pretrained, max_length
from clausewise.networks.storing import choose_device, load_network, save_network
from clausewise.networks.text_models import SentenceEncoder
from clausewise.settings import Job
from clausewise.versions import STUDENT_VERSION
from labeling.evidence.finding import Finding
from labeling.records import STATES, Utterance
from model.examples import Example, split_tuning, texts_of
from model.readers.factored.folds import folds_by_tree
from model.readers.factored.pair_windows import PAIR_ENCODINGS, Pair, PairTokens, pair_windows, plain_pair
from model.readers.factored.settings import ScenarioSettings
from model.readers.factored.shortlist import shortened
from segmenter.english.person import in_first_person
from segmenter.units import Span

_LEADING = re.compile(r"^(?:[#*•\-\s]+|(?:and|or|but|if|when|as long as)\s+)+", re.IGNORECASE)
_KIND = "scenario model"


def pair_of(utterance: Utterance, unit: Span) -> Pair:
    """Return the utterance's scenario, and the unit at offsets `unit` as a statement.

    People tell scenarios in the first person, so the unit is put that way too.
    """
    text = " ".join(utterance.rule_text[unit[0] : unit[1]].replace("’", "'").split())
    return " ".join(utterance.scenario.split()), in_first_person(_LEADING.sub("", text).rstrip(",;:") or text)


def finding_of(scores: Mapping[Pair, Sequence[float]], pair: Pair) -> Finding:
    """Return a pair's `scores` as a finding. A pair that was not scored is open."""
    true, false, _ = scores.get(pair, (0.0, 0.0, 1.0))
    return Finding(true, false)


class ScenarioModel:
    """An entailment cross-encoder with its tokenizer and settings. `pair_encoding` is a key of `PAIR_ENCODINGS`."""

    shortens = False
    """Whether it was trained on `shortened` pairs."""

    def __init__(
        self, network: Any, tokenizer: Any, settings: ScenarioSettings, pair_encoding: str = "tokenizer"
    ) -> None:
        self.network, self.tokenizer, self.settings = network, tokenizer, settings
        self.pair_encoding = pair_encoding
        self._reads_token_types = getattr(network.config, "type_vocab_size", 0) > 1
        # An NLI model's outputs keep their meanings; any other model's are given them.
        output_of = {name.lower(): int(index) for index, name in network.config.id2label.items()}
        self.outputs = [output_of[state] for state in STATES] if output_of.keys() == set(STATES) else [0, 1, 2]

    @classmethod
    def load(cls, folder: Path, device: str = "auto") -> Self:
        """Return the model that `save` wrote to `folder`, on `device`."""

        def build(config: Any, settings: dict[str, Any]) -> Any:
            return AutoModelForSequenceClassification.from_config(config, trust_remote_code=False)

        network, tokenizer, settings = load_network(folder, _KIND, build, device)
        description = read_description(folder, _KIND)
        # Release 0.1 recorded neither digests nor its encoding.
        pair_encoding = str(description.get("pair_encoding")) if "digests" in description else "plain"
        if pair_encoding not in PAIR_ENCODINGS:
            raise damaged(folder, _KIND, "clausewise.json has no valid pair_encoding")
        model = cls(network, tokenizer, ScenarioSettings(**settings), pair_encoding)
        model.shortens = bool(description.get("shortens"))
        return model

    def save(self, folder: Path) -> None:
        """Write the weights, tokenizer, settings and pair encoding to `folder`."""
        probe = ("yes", "no")
        tokens, plain = PAIR_ENCODINGS[self.pair_encoding](self.tokenizer, probe), plain_pair(self.tokenizer, probe)
        is_plain = tokens.ids == plain.ids and not (self._reads_token_types and any(tokens.type_ids))
        content: dict[str, Any] = {"pair_encoding": self.pair_encoding, "format_version": 1 if is_plain else 2}
        content |= {"shortens": True, "format_version": STUDENT_VERSION} if self.shortens else {}
        save_network(folder, _KIND, self.network, self.network.config, self.tokenizer, self.settings, **content)

    def windows(self, pair: Pair) -> list[list[PairTokens]]:
        """Return, for each piece of the unit, its window with each piece of the scenario. Most pairs have just one."""
        return pair_windows(PAIR_ENCODINGS[self.pair_encoding](self.tokenizer, pair), max_length(self.network))

    def score(self, pairs: Iterable[Pair], encoder: SentenceEncoder | None = None) -> dict[Pair, list[float]]:
        """Return each pair's probability of each of `STATES`. A long pair gets those of its least neutral window.

        If it `shortens` pairs, it does so with the `encoder`, and gives no score where nothing is left.
        """
        read = shortened(pairs, encoder if self.shortens else None)
        windows = [(p, window) for p in dict.fromkeys(read.values()) for row in self.windows(p) for window in row]
        scores: dict[Pair, list[float]] = {}
        for (pair, _), states in zip(windows, self._score_windows([window for _, window in windows]), strict=True):
            scores[pair] = min(scores.get(pair, states), states, key=lambda probabilities: probabilities[2])
        return {pair: scores[short] for pair, short in read.items()}

    def training_windows(self, pair: Pair, state: str) -> list[PairTokens]:
        """Return a window to train on for each piece of the unit, given the pair's true `state`.

        Most of a long scenario says nothing of the unit. So a settled state goes to the piece in which the model
        finds it likeliest, and `neutral` to the least neutral piece, which is the one that `score` would go by.
        """
        chosen = []
        for row in self.windows(pair):
            likelihoods = [states[STATES.index(state)] for states in self._score_windows(row)] if row[1:] else [1.0]
            chosen.append(row[likelihoods.index(min(likelihoods) if state == "neutral" else max(likelihoods))])
        return chosen

    def collate(self, batch: Sequence[PairTokens]) -> dict[str, torch.Tensor]:
        """Return the network's inputs for a batch of windows."""
        inputs = pad_tokens([window.ids for window in batch], self.tokenizer.pad_token_id)
        if self._reads_token_types:
            inputs["token_type_ids"] = pad([window.type_ids for window in batch], 0)
        return inputs

    def _score_windows(self, windows: Sequence[PairTokens]) -> list[list[float]]:
        def step(**inputs: torch.Tensor) -> Any:
            return self.network(**inputs).logits.softmax(-1)[:, self.outputs].tolist()

        return infer(self.network, step, windows, self.collate, lambda window: len(window.ids), 16)


def train_scenario(
    examples: Sequence[Example], settings: ScenarioSettings, job: Job, encoder: SentenceEncoder | None = None
) -> tuple[ScenarioModel, dict[Pair, list[float]]]:
    """Return the model, and out-of-fold scores: each training pair's, from a copy that never saw its rule text.

    The combiner learns from those scores how far to trust the model. The copies' weights are then averaged, which costs
    no further training. With an `encoder`, it learns from `shortened` pairs.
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
            other_folds, texts_of(training), settings, dataclasses.replace(job, checkpoints=checkpoints), fold, encoder
        )
        scores |= model.score(_open_pairs(held_out), encoder)
        for name, weight in model.network.state_dict().items():
            mean_weights[name] = mean_weights.get(name, 0) + weight / settings.folds
    model.network.load_state_dict(mean_weights)
    return model, scores | model.score(_open_pairs(tuning), encoder)


def _open_pairs(examples: Iterable[Example]) -> list[Pair]:
    with_scenario = (example for example in examples if example.utterance.scenario and not example.augmentation)
    return [
        pair_of(e.utterance, unit)
        for e in with_scenario
        for index, unit in enumerate(e.units)
        if index not in e.settled_by_history
    ]


def _fine_tune(
    examples: Sequence[Example],
    texts: list[str],
    settings: ScenarioSettings,
    job: Job,
    fold: int,
    encoder: SentenceEncoder | None,
) -> ScenarioModel:
    from clausewise.networks.training import train  # Here, since answering should not wait for the Trainer to import.

    set_seed(job.seed)
    network, tokenizer = load_pretrained(settings.model, AutoModelForSequenceClassification, texts, num_labels=3)
    model = ScenarioModel(network.to(choose_device(job.device)).eval(), tokenizer, settings)
    model.shortens = encoder is not None
    pairs = _training_pairs(examples, settings.neutral_ratio, random.Random(job.seed), encoder)
    items = [
        (window, model.outputs[STATES.index(state)])
        for pair, state in pairs
        for window in model.training_windows(pair, state)
    ]

    def collate(batch: Sequence[tuple[PairTokens, int]]) -> dict[str, torch.Tensor]:
        return {**model.collate([window for window, _ in batch]), "labels": torch.tensor([label for _, label in batch])}

    if items:  # Without evidence there is nothing to tune on, and the pretrained model reads as it is.
        name = f"scenario {fold + 1}/{settings.folds}"
        train(
            name,
            network,
            items,
            collate=collate,
            length=lambda i: len(i[0].ids),
            score=None,
            settings=settings,
            job=job,
        )
    return model


def _training_pairs(
    examples: Sequence[Example], neutral_ratio: float, generator: random.Random, encoder: SentenceEncoder | None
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
    read = shortened([*real, *augmented, *neutral], encoder)
    real, augmented, neutral = (
        {read[pair]: state for pair, state in kind.items() if pair in read}
        for kind in (real, augmented, {pair: state for pair, state in neutral.items() if pair not in repeated})
    )

    def sample(pairs: Iterable[tuple[Pair, str]], count: float) -> list[tuple[Pair, str]]:
        listed = list(pairs)
        return generator.sample(listed, min(len(listed), round(count)))

    settled = [*real.items(), *sample(augmented.items(), len(real) / 2 or len(augmented))]
    unsettled = (item for item in neutral.items() if item[0] not in real and item[0] not in augmented)
    return settled + sample(unsettled, neutral_ratio * len(settled))
