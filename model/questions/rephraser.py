"""Turns a span into a question. A pretrained sequence-to-sequence model stands in for the paper's UniLM."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from torch import Tensor, nn
from transformers import AutoModelForSeq2SeqLM, set_seed

from clausewise.batching import IGNORE, infer, pad, pad_tokens
from clausewise.errors import ClausewiseError, shorten
from clausewise.networks import load_network, save_network
from clausewise.pretrained import load_pretrained
from clausewise.training import Job, train
from model.examples import Example, split_tuning, texts_of
from model.metrics.bleu import bleu, tokenize
from model.settings import RephraserSettings
from segmenter.units import Span

_PLAIN = str.maketrans("‘’“”–—", "''\"\"--")  # T5's vocabulary lacks some of these.


class Rephraser:
    """A sequence-to-sequence network with its tokenizer and settings."""

    def __init__(self, network: Any, tokenizer: Any, settings: RephraserSettings) -> None:
        self.network, self.tokenizer, self.settings = network, tokenizer, settings

    @classmethod
    def load(cls, folder: Path, device: str = "auto") -> Self:
        """Return the rephraser that `save` wrote to `folder`, on `device`."""

        def build(config: Any, settings: dict[str, Any]) -> Any:
            return _untied(AutoModelForSeq2SeqLM.from_config(config, trust_remote_code=False))

        network, tokenizer, settings = load_network(folder, "rephraser", build, device)
        return cls(network, tokenizer, RephraserSettings(**settings))

    def save(self, folder: Path) -> None:
        """Write the weights, tokenizer and settings to `folder`."""
        save_network(folder, "rephraser", _untied(self.network), self.network.config, self.tokenizer, self.settings)

    def encode(self, rule_text: str, span: Span) -> list[int]:
        """Return the token ids of the span and of the rule text on each side of it."""
        start, end = span
        before, after = (
            rule_text[max(0, start - self.settings.context) : start],
            rule_text[end : end + self.settings.context],
        )
        before = before.partition(" ")[2] if start > self.settings.context else before
        after = after.rpartition(" ")[0] if end + self.settings.context < len(rule_text) else after
        source = " ".join(f"ask: {rule_text[start:end]} | rule: {before} ___ {after}".translate(_PLAIN).split())
        ids: list[int] = self.tokenizer(source)["input_ids"]
        if len(ids) > getattr(self.network.config, "max_position_embeddings", len(ids)):
            raise ClausewiseError(f"The span {shorten(rule_text[start:end])} and its context overfill the rephraser.")
        return ids

    def rephrase(self, spans: Sequence[tuple[str, Span]], beams: int | None = None) -> list[str]:
        """Return a question for each (rule text, span). `beams` overrules the settings' beam width."""

        def step(**inputs: Tensor) -> list[str]:
            token_limit = inputs["input_ids"].size(1) + 10
            ids = self.network.generate(
                **inputs, num_beams=beams or self.settings.beams, max_new_tokens=token_limit, do_sample=False
            )
            return list(self.tokenizer.batch_decode(ids, skip_special_tokens=True))

        distinct = list(dict.fromkeys(spans))
        sources = [self.encode(*item) for item in distinct]
        generated = infer(
            self.network, step, sources, lambda batch: pad_tokens(batch, self.tokenizer.pad_token_id), len, 16
        )
        questions = {item: _as_question(text, *item) for item, text in zip(distinct, generated, strict=True)}
        return [questions[item] for item in spans]


def _untied(network: Any) -> Any:
    """A T5 config does not say whether the output layer shares the embeddings, so it is always stored apart."""
    output = network.get_output_embeddings()
    output.weight = nn.Parameter(output.weight.detach().clone())
    return network


def _as_question(generated: str, rule_text: str, span: Span) -> str:
    """An undertrained model may write nothing, or a bare "yes", which would be read as a decision."""
    words = generated.split() if len(generated.split()) > 1 else rule_text[slice(*span)].split()
    return " ".join(words).rstrip(" .?") + "?"


def train_rephraser(
    examples: Sequence[Example], settings: RephraserSettings, job: Job
) -> tuple[Rephraser, list[float]]:
    """Train on the examples that have a span. Return the best epoch's rephraser, and every epoch's score.

    The score is BLEU-4 on the tuning examples, given their labelled spans.
    """
    training, tuning = split_tuning([e for e in examples if e.span], "follow-up questions with a span")
    set_seed(job.seed)
    network, tokenizer = load_pretrained(settings.model, AutoModelForSeq2SeqLM, texts_of(training))
    rephraser = Rephraser(network, tokenizer, settings)
    if settings.frozen_layers:
        network.get_output_embeddings().requires_grad_(False)

    def pairs(subset: Sequence[Example]) -> list[tuple[str, Span, str]]:
        return list(
            dict.fromkeys((e.utterance.rule_text, e.span, e.utterance.follow_up or "") for e in subset if e.span)
        )

    def target(question: str) -> list[int]:
        ids = tokenizer(" ".join(question.translate(_PLAIN).split()), add_special_tokens=False)["input_ids"]
        return [*ids, network.config.eos_token_id]

    def collate(batch: Sequence[tuple[list[int], list[int]]]) -> dict[str, Tensor]:
        sources, targets = zip(*batch, strict=True)
        return {**pad_tokens(sources, tokenizer.pad_token_id), "labels": pad(targets, IGNORE)}

    def bleu_4() -> float:
        gold = pairs(tuning)
        generated = rephraser.rephrase([(text, span) for text, span, _ in gold], beams=1)
        return bleu([tokenize(question) for *_, question in gold], [tokenize(question) for question in generated], 4)

    scores = train(
        "rephraser",
        network,
        [(rephraser.encode(text, span), target(question)) for text, span, question in pairs(training)],
        collate=collate,
        length=lambda item: len(item[0]) + len(item[1]),
        score=bleu_4 if tuning else None,
        settings=settings,
        job=job,
    )
    return rephraser, scores
