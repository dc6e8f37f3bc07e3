"""Turns a span into a question. A pretrained sequence-to-sequence model stands in for the paper's UniLM."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint
from transformers import AutoModelForSeq2SeqLM, set_seed
from transformers.modeling_outputs import BaseModelOutput

from clausewise.errors import ClausewiseError, shorten
from clausewise.networks.batching import IGNORE, infer, pad, pad_tokens
from clausewise.networks.pretrained import load_pretrained
from clausewise.networks.storing import load_network, save_network
from clausewise.settings import Job
from labeling.question_writers import PatternWriter, Topic, Written
from model.examples import Example, split_tuning, texts_of
from model.metrics.bleu import bleu, tokenize
from model.settings import RephraserSettings
from segmenter.units import Span

_PLAIN = str.maketrans("‘’“”–—", "''\"\"--")  # T5's vocabulary lacks some of these.
_WINDOW = 2_048
"""Tokens read or written at once by a model whose positions have no end, such as T5."""


class Rephraser:
    """A sequence-to-sequence network with its tokenizer and settings."""

    def __init__(self, network: Any, tokenizer: Any, settings: RephraserSettings) -> None:
        self.network, self.tokenizer, self.settings = network, tokenizer, settings
        self.limit: int = getattr(network.config, "max_position_embeddings", _WINDOW)
        """The most tokens that the network reads at once, or writes."""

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
        return list(self.tokenizer(source, verbose=False)["input_ids"])

    def windowed(self, inputs: dict[str, Any]) -> dict[str, Any]:
        """Return the network's `inputs`, ready for a source of any length.

        One over `limit` is encoded a window at a time, and the decoder attends to all the windows' states.
        """
        if inputs.get("encoder_outputs") is not None or inputs["input_ids"].size(1) <= self.limit:
            return inputs

        def window_states(ids: Tensor, mask: Tensor) -> Tensor:
            return self.network.get_encoder()(input_ids=ids, attention_mask=mask).last_hidden_state

        windows = zip(*(inputs[name].split(self.limit, 1) for name in ("input_ids", "attention_mask")), strict=True)
        states = torch.cat([checkpoint(window_states, *window, use_reentrant=False) for window in windows], dim=1)
        return {**inputs, "input_ids": None, "encoder_outputs": BaseModelOutput(last_hidden_state=states)}

    def fit_together(self, sources: Sequence[list[int]]) -> bool:
        """Return whether these sources may share a batch. One that is read in windows goes alone."""
        return all(len(source) <= self.limit for source in sources)

    def write(self, topics: Sequence[Topic], beams: int | None = None) -> list[Written]:
        """Return a question for each topic, as a `QuestionWriter`. `beams` overrules the settings' beam width."""

        def step(**inputs: Tensor) -> list[str]:
            token_limit = min(inputs["input_ids"].size(1) + 10, self.limit - 1)
            ids = self.network.generate(
                **self.windowed(inputs),
                num_beams=beams or self.settings.beams,
                max_new_tokens=token_limit,
                do_sample=False,
                early_stopping=True,
                use_cache=True,  # Trainer turns it off in the config, and each step would then repeat all before it.
            )
            return list(self.tokenizer.batch_decode(ids, skip_special_tokens=True))

        distinct = list(dict.fromkeys(topics))
        sources = {topic: self.encode(topic.rule_text, topic.span) for topic in distinct}
        generated = infer(
            self.network,
            step,
            distinct,
            lambda batch: pad_tokens([sources[topic] for topic in batch], self.tokenizer.pad_token_id),
            lambda topic: topic.span[1] - topic.span[0],  # A batch runs until its longest question is written.
            16,
            lambda batch: self.fit_together([sources[topic] for topic in batch]),
        )
        questions = {topic: _as_question(text, topic) for topic, text in zip(distinct, generated, strict=True)}
        return [questions[topic] for topic in topics]


def _untied(network: Any) -> Any:
    """A T5 config does not say whether the output layer shares the embeddings, so it is always stored apart."""
    output = network.get_output_embeddings()
    output.weight = nn.Parameter(output.weight.detach().clone())
    return network


def _as_question(generated: str, topic: Topic) -> Written:
    """An undertrained model may write nothing, or a bare "yes", which would be read as a decision."""
    words = generated.split()
    return Written(" ".join(words).rstrip(" .?") + "?") if len(words) > 1 else PatternWriter().write([topic])[0]


def train_rephraser(
    examples: Sequence[Example], settings: RephraserSettings, job: Job
) -> tuple[Rephraser, list[float]]:
    """Train on the examples that have a span. Return the best epoch's rephraser, and every epoch's score.

    The score is BLEU-4 on the tuning examples, given their labelled spans.
    """
    from clausewise.networks.training import train  # Here, since answering should not wait for the Trainer to import.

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
        generated = [w.question for w in rephraser.write([Topic(text, span) for text, span, _ in gold], beams=1)]
        return bleu([tokenize(question) for *_, question in gold], [tokenize(question) for question in generated], 4)

    items = []
    for text, span, question in pairs(training):
        if len(ids := target(question)) <= rephraser.limit:
            items.append((rephraser.encode(text, span), ids))
        else:
            print(
                f"Warning: the rephraser does not learn from the question {shorten(question)}. It takes {len(ids):,} "
                f"tokens, and {settings.model} writes at most {rephraser.limit:,}.",
                file=sys.stderr,
            )
    if not items:
        raise ClausewiseError("Every follow-up question is too long for the rephraser. Pass --ask-about nothing.")
    with network.register_forward_pre_hook(
        lambda _, args, inputs: (args, rephraser.windowed(inputs)), with_kwargs=True
    ):
        scores = train(
            "rephraser",
            network,
            items,
            collate=collate,
            length=lambda item: len(item[0]) + len(item[1]),
            score=bleu_4 if tuning else None,
            settings=settings,
            job=job,
            fits=lambda batch: rephraser.fit_together([source for source, _ in batch]),
        )
    return rephraser, scores
