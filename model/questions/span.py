"""DISCERN's span extractor (section 2.3 of the paper)."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import AutoModel, set_seed

from clausewise.batching import infer, pad
from clausewise.networks import load_network, save_network
from clausewise.pretrained import load_pretrained, max_length
from clausewise.training import Job, train
from labeling.records import Utterance
from model.encoding import Encoded, collate_windows, encode, states_at
from model.examples import Example, split_tuning, texts_of
from model.settings import SpanSettings
from segmenter.layout import sentences
from segmenter.units import Span, trim

_LONGEST_SPAN = 100  # tokens


class SpanNetwork(nn.Module):
    """Shapes: B utterances, T tokens of the rule text, d wide."""

    def __init__(self, encoder: Any, dropout: float) -> None:
        super().__init__()
        self.encoder = encoder
        self.dropout = nn.Dropout(dropout)
        self.w_start_end = nn.Linear(encoder.config.hidden_size, 2, bias=False)

    def score(self, input_ids: Tensor, attention_mask: Tensor, positions: Tensor) -> tuple[Tensor, ...]:
        t = self.dropout(states_at(self.encoder, input_ids, attention_mask, positions))  # (B, T, d)
        return self.w_start_end(t).masked_fill(positions.unsqueeze(-1) < 0, -1e9).unbind(-1)  # (10) 2 of (B, T)

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, positions: Tensor, targets: Tensor
    ) -> dict[str, Tensor]:
        start, end = self.score(input_ids, attention_mask, positions)
        return {"loss": cross_entropy(start, targets[:, 0]) + cross_entropy(end, targets[:, 1])}

    def best_ends(self, input_ids: Tensor, attention_mask: Tensor, positions: Tensor, sentence: Tensor) -> list[Any]:
        """Equation 10 for each start i: the best end j >= i in the same sentence k, and their log-probability."""
        start, end = (scores.log_softmax(-1) for scores in self.score(input_ids, attention_mask, positions))

        def ahead(values: Tensor, padding: float) -> Tensor:
            return nn.functional.pad(values, (0, _LONGEST_SPAN - 1), value=padding).unfold(1, _LONGEST_SPAN, 1)

        elsewhere = ahead(sentence, -1) != sentence.unsqueeze(-1)  # (B, T, j - i)
        best, length = ahead(end, -torch.inf).masked_fill(elsewhere, -torch.inf).max(dim=-1)
        return list(zip((start + best).tolist(), length.tolist(), strict=True))


class ScoredSpan(NamedTuple):
    log_probability: float
    span: Span


class SpanExtractor:
    def __init__(self, network: SpanNetwork, tokenizer: Any, settings: SpanSettings) -> None:
        self.network, self.tokenizer, self.settings = network, tokenizer, settings

    @classmethod
    def load(cls, folder: Path, device: str = "auto") -> Self:
        def build(config: Any, settings: dict[str, Any]) -> SpanNetwork:
            return SpanNetwork(AutoModel.from_config(config, trust_remote_code=False), settings["dropout"])

        network, tokenizer, settings = load_network(folder, "span extractor", build, device)
        return cls(network, tokenizer, SpanSettings(**settings))

    def save(self, folder: Path) -> None:
        save_network(folder, "span extractor", self.network, self.network.encoder.config, self.tokenizer, self.settings)

    def encode(self, utterance: Utterance) -> Encoded:
        parts = [(part.start, part.end) for part in sentences(utterance.rule_text)]
        encoded = encode(self.tokenizer, max_length(self.network.encoder), utterance, parts)
        # A text of nothing but characters that the tokenizer drops still needs a span.
        return encoded._replace(tokens=encoded.tokens or [(0, 0, parts[0])])

    def collate(self, batch: Sequence[Encoded]) -> dict[str, Tensor]:
        positions = [[position for position, *_ in encoded.tokens] for encoded in batch]
        return collate_windows(batch, positions, self.tokenizer.pad_token_id)

    def candidates(self, utterances: Sequence[Utterance]) -> list[list[ScoredSpan]]:
        """For each utterance, the best span from each start, best first."""

        def collate(batch: Sequence[Encoded]) -> dict[str, Tensor]:
            return {**self.collate(batch), "sentence": pad([[part for _, part, _ in e.tokens] for e in batch], -1)}

        encoded = [self.encode(utterance) for utterance in utterances]
        found = infer(self.network, self.network.best_ends, encoded, collate, lambda e: e.length, 16)
        ranked = []
        for utterance, (*_, tokens), (scores, lengths) in zip(utterances, encoded, found, strict=True):
            spans = [(token[2][0], tokens[i + lengths[i]][2][1]) for i, token in enumerate(tokens)]
            scored = [ScoredSpan(scores[i], _whole_words(utterance.rule_text, *span)) for i, span in enumerate(spans)]
            ranked.append(sorted(scored, reverse=True))
        return ranked


def _whole_words(text: str, start: int, end: int) -> Span:
    start, end = trim(text, start, end)
    while start and re.fullmatch(r"\w\w", text[start - 1 : start + 1]):
        start -= 1
    while end and re.fullmatch(r"\w\w", text[end - 1 : end + 1]):
        end += 1
    return start, end


def train_span(examples: Sequence[Example], settings: SpanSettings, job: Job) -> tuple[SpanExtractor, list[float]]:
    """The extractor of the epoch whose spans best overlap the tuning rows' (character F1), and every epoch's F1."""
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

    def overlap() -> float:
        found = extractor.candidates([example.utterance for example in tuning])
        pairs = [(set(range(*f[0].span)), set(range(*e.span))) for f, e in zip(found, tuning, strict=True) if e.span]
        return 100 * sum(2 * len(got & wanted) / (len(got) + len(wanted)) for got, wanted in pairs) / len(pairs)

    scores = train(
        "span",
        extractor.network,
        [target(example) for example in training],
        collate=collate,
        length=lambda item: item[0].length,
        score=overlap if tuning else None,
        settings=settings,
        job=job,
    )
    return extractor, scores
