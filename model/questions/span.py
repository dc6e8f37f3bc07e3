"""Finds the words of a rule text to ask about (section 2.3 of DISCERN's paper)."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import AutoModel, set_seed

from clausewise.networks.batching import infer, pad
from clausewise.networks.pretrained import load_pretrained, max_length
from clausewise.networks.storing import load_network, save_network
from clausewise.settings import Job
from labeling.records import Utterance
from model.encoding import Encoded, collate_windows, encode, fit_together, states_at
from model.examples import Example, split_tuning, texts_of
from model.settings import SpanSettings
from segmenter.layout import sentences
from segmenter.units import Span, trim

_LONGEST_SPAN = 100  # tokens
_WITHIN_WORD = re.compile(r"\w\w")


class SpanNetwork(nn.Module):
    """Equation 10. Shapes: B utterances, T tokens of the rule text, d wide."""

    def __init__(self, encoder: Any, dropout: float) -> None:
        super().__init__()
        self.encoder = encoder
        self.dropout = nn.Dropout(dropout)
        self.w_start_end = nn.Linear(encoder.config.hidden_size, 2, bias=False)

    def score(
        self, input_ids: Tensor, attention_mask: Tensor, positions: Tensor, first_positions: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        """Return each token's logit as a span's start and as its end, both (B, T)."""
        tokens = states_at(self.encoder, input_ids, attention_mask, positions, first_positions)  # t: (B, T, d)
        scores = self.w_start_end(self.dropout(tokens))  # The two terms of Eq. 10, w_s·t and w_e·t: (B, T, 2)
        return scores.masked_fill(positions.unsqueeze(-1) < 0, -1e9).unbind(-1)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        positions: Tensor,
        targets: Tensor,
        first_positions: Tensor | None = None,
    ) -> dict[str, Tensor]:
        """Return the training loss, given each gold span's first and last token in `targets`, (B, 2)."""
        start_scores, end_scores = self.score(input_ids, attention_mask, positions, first_positions)  # (B, T) each
        start_loss = cross_entropy(start_scores, targets[:, 0])
        end_loss = cross_entropy(end_scores, targets[:, 1])
        return {"loss": start_loss + end_loss}

    def best_ends(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        positions: Tensor,
        sentence: Tensor,
        first_positions: Tensor | None = None,
    ) -> list[Any]:
        """Return, for each utterance, the log-probability and the length j - i of the best span from each start i.

        `sentence` gives each token's sentence, (B, T). A span never leaves its sentence.
        """
        logits = self.score(input_ids, attention_mask, positions, first_positions)
        start, end = (scores.log_softmax(-1) for scores in logits)

        def ahead(values: Tensor, padding: float) -> Tensor:
            return nn.functional.pad(values, (0, _LONGEST_SPAN - 1), value=padding).unfold(1, _LONGEST_SPAN, 1)

        in_other_sentence = ahead(sentence, -1) != sentence.unsqueeze(-1)  # (B, T, j - i)
        best_end, length = ahead(end, -torch.inf).masked_fill(in_other_sentence, -torch.inf).max(dim=-1)  # (B, T)
        span_scores = start + best_end  # Eq. 10: (B, T)
        return list(zip(span_scores.tolist(), length.tolist(), strict=True))


class ScoredSpan(NamedTuple):
    """A span of the rule text that a question might be about."""

    log_probability: float
    span: Span


class SpanExtractor:
    """A `SpanNetwork` with its tokenizer and settings."""

    def __init__(self, network: SpanNetwork, tokenizer: Any, settings: SpanSettings) -> None:
        self.network, self.tokenizer, self.settings = network, tokenizer, settings

    @classmethod
    def load(cls, folder: Path, device: str = "auto") -> Self:
        """Return the extractor that `save` wrote to `folder`, on `device`."""

        def build(config: Any, settings: dict[str, Any]) -> SpanNetwork:
            return SpanNetwork(AutoModel.from_config(config, trust_remote_code=False), settings["dropout"])

        network, tokenizer, settings = load_network(folder, "span extractor", build, device)
        return cls(network, tokenizer, SpanSettings(**settings))

    def save(self, folder: Path) -> None:
        """Write the weights, tokenizer and settings to `folder`."""
        save_network(folder, "span extractor", self.network, self.network.encoder.config, self.tokenizer, self.settings)

    def encode(self, utterance: Utterance) -> Encoded:
        """Return the utterance's tokens, with a marker before each sentence."""
        parts = [(part.start, part.end) for part in sentences(utterance.rule_text)]
        encoded = encode(self.tokenizer, max_length(self.network.encoder), utterance, parts)
        # A text of nothing but characters that the tokenizer drops still needs a span.
        return encoded._replace(tokens=encoded.tokens or [(0, 0, parts[0])])

    def collate(self, batch: Sequence[Encoded]) -> dict[str, Tensor]:
        """Return the arguments of `SpanNetwork.score` for a batch."""
        positions = [[position for position, *_ in encoded.tokens] for encoded in batch]
        return collate_windows(batch, positions, self.tokenizer.pad_token_id)

    def candidates(self, utterances: Sequence[Utterance]) -> list[list[ScoredSpan]]:
        """Return, for each utterance, the best span from each start, best first."""

        def collate(batch: Sequence[Encoded]) -> dict[str, Tensor]:
            return {**self.collate(batch), "sentence": pad([[part for _, part, _ in e.tokens] for e in batch], -1)}

        encoded = [self.encode(utterance) for utterance in utterances]
        best_ends = infer(self.network, self.network.best_ends, encoded, collate, lambda e: e.length, 16, fit_together)
        ranked = []
        for utterance, tokens, (scores, lengths) in zip(
            utterances, (e.tokens for e in encoded), best_ends, strict=True
        ):
            spans = [(token[2][0], tokens[i + lengths[i]][2][1]) for i, token in enumerate(tokens)]
            scored = [ScoredSpan(scores[i], _whole_words(utterance.rule_text, *span)) for i, span in enumerate(spans)]
            ranked.append(sorted(scored, reverse=True))
        return ranked


def _whole_words(text: str, start: int, end: int) -> Span:
    start, end = trim(text, start, end)
    while start and _WITHIN_WORD.match(text, start - 1):
        start -= 1
    while end and _WITHIN_WORD.match(text, end - 1):
        end += 1
    return start, end


def train_span(examples: Sequence[Example], settings: SpanSettings, job: Job) -> tuple[SpanExtractor, list[float]]:
    """Train on the examples that have a span. Return the best epoch's extractor, and every epoch's score.

    The score is character F1 against the tuning examples' spans.
    """
    from clausewise.networks.training import train  # Here, since answering should not wait for the Trainer to import.

    training, tuning = split_tuning([e for e in examples if e.span], "follow-up questions with a span")
    set_seed(job.seed)
    encoder, tokenizer = load_pretrained(settings.model, AutoModel, texts_of(training))
    extractor = SpanExtractor(SpanNetwork(encoder, settings.dropout), tokenizer, settings)

    def target(example: Example) -> tuple[Encoded, tuple[int, int]]:
        encoded, (start, end) = extractor.encode(example.utterance), example.span or (0, 0)
        inside = [i for i, (*_, (first, last)) in enumerate(encoded.tokens) if first < end and last > start] or [0]
        return encoded, (inside[0], inside[-1])

    def collate(batch: Sequence[tuple[Encoded, tuple[int, int]]]) -> dict[str, Tensor]:
        return {**extractor.collate([encoded for encoded, _ in batch]), "targets": torch.tensor([t for _, t in batch])}

    def character_f1() -> float:
        candidate_spans = extractor.candidates([example.utterance for example in tuning])
        pairs = [
            (set(range(*ranked[0].span)), set(range(*example.span)))
            for ranked, example in zip(candidate_spans, tuning, strict=True)
            if example.span
        ]
        return 100 * sum(2 * len(best & gold) / (len(best) + len(gold)) for best, gold in pairs) / len(pairs)

    scores = train(
        "span",
        extractor.network,
        [target(example) for example in training],
        collate=collate,
        length=lambda item: item[0].length,
        score=character_f1 if tuning else None,
        settings=settings,
        job=job,
        fits=lambda items: fit_together([encoded for encoded, _ in items]),
    )
    return extractor, scores
