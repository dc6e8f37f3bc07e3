"""What sentence vectors and an entailment model say about each unit."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from clausewise.networks.text_models import EncodedText, SentenceEncoder
from labeling.alignment.functions.case import Case
from labeling.alignment.ranking.choice import Features
from labeling.alignment.statements import UnitText
from segmenter.english.questions import question_statement
from segmenter.english.words import Word
from segmenter.units import Span

ReadPairs = Callable[[Sequence[tuple[str, str]]], np.ndarray]
"""As `EntailmentModel.probabilities`."""

_LEAST_PROBABILITY = 1e-3


class Comparison(NamedTuple):
    """A question and a rule's units: all that their cosines depend on."""

    question: str
    asked_spans: list[Span]
    """The question's content words, or all its words if it has none."""
    texts: Sequence[UnitText]

    @classmethod
    def of(cls, case: Case, texts: Sequence[UnitText]) -> Self:
        return cls(case.question, [word[:2] for word in _asked_words(case)], texts)

    @property
    def texts_to_encode(self) -> list[str]:
        """The question, each unit's words, and each unit's context."""
        return [self.question, *(text.words for text in self.texts), *(text.context for text in self.texts)]


def cosines_of(comparison: Comparison, encoder: SentenceEncoder) -> dict[str, list[Any]]:
    """Return how close the question is to each unit: alone, within its context, and word by word."""
    texts, (question, *encoded) = comparison.texts, encoder.encode(comparison.texts_to_encode)
    alone, contexts = encoded[: len(texts)], encoded[len(texts) :]
    in_context = [_tokens(context, text.span_in_context) for context, text in zip(contexts, texts, strict=True)]
    asked_vectors = np.array([_mean(_tokens(question, span)) for span in comparison.asked_spans] or [question.vector])
    # For each unit, the cosine of each of the question's words with each of the unit's tokens.
    word_cosines = [asked_vectors @ _unit_length(tokens).T for tokens in in_context]
    # A question about the text's topic is close to every unit, and a title is close to every question.
    topic = _mean(np.array([context.vector for context in contexts]))
    by_unit = {
        "cosine": [unit.vector @ question.vector for unit in alone],
        "cosine_in_context": [_mean(tokens) @ question.vector for tokens in in_context],
        "cosine_of_context": [context.vector @ question.vector for context in contexts],
        "word_precision": [cosines.max(axis=0).mean() for cosines in word_cosines],
        "question_on_topic": [topic @ question.vector] * len(texts),
        "unit_on_topic": [topic @ unit.vector for unit in alone],
        "best_by_word": [cosines.max(axis=1) for cosines in word_cosines],
    }
    return {name: np.array(values).tolist() for name, values in by_unit.items()}


def vector_features(case: Case, cosines: Mapping[str, list[Any]]) -> Features:
    """Return the features of what `cosines_of` gave, with the question's words weighed by their rarity."""
    closeness = {name: np.array(values) for name, values in cosines.items()}
    by_word = closeness.pop("best_by_word")
    weights = np.array([case.weights[word.stem] for word in _asked_words(case)] or [1.0])
    closeness |= {
        "word_recall": by_word @ weights / weights.sum(),
        "closest_word": by_word.max(axis=1),
        "farthest_word": by_word.min(axis=1),
    }
    features = {name: 4 * (values - 0.4) for name, values in closeness.items()}
    return features | {
        f"best_{name}": np.full(len(by_word), features[name].max()) for name in ("cosine", "word_recall")
    }


def _asked_words(case: Case) -> list[Word]:
    return [word for word in case.words if word.is_content] or case.words


def entailment_pairs(question: str, text: UnitText) -> list[tuple[str, str]]:
    """Return two (premise, hypothesis) pairs: from Yes to the unit, and from the unit to Yes."""
    answer = question_statement(question)
    return [(answer, text.statement), (text.statement, answer)]


def entailment_features(
    question: str, texts: Sequence[UnitText], shortlist: Sequence[int], read: ReadPairs
) -> Features:
    """Return whether Yes settles each unit of the `shortlist`, and the unit Yes. The other units get zeros."""
    pairs = [pair for index in shortlist for pair in entailment_pairs(question, texts[index])]
    probabilities = read(pairs).reshape(len(shortlist), 2, 3).astype(float) + _LEAST_PROBABILITY
    entails, contradicts, neutral = np.moveaxis(probabilities, 2, 0)
    entailment_odds, contradiction_odds = np.log(entails / neutral) / 4, np.log(contradicts / neutral) / 4
    shortlisted = {
        "shortlisted": np.ones(len(shortlist)),
        "yes_entails_unit": entailment_odds[:, 0],
        "unit_entails_yes": entailment_odds[:, 1],
        "yes_contradicts_unit": contradiction_odds[:, 0],
        "unit_contradicts_yes": contradiction_odds[:, 1],
        "either_entails": entails.max(axis=1),
        "both_contradict": contradicts.min(axis=1),
        "yes_settles_unit": np.maximum(entailment_odds, contradiction_odds)[:, 0],
        "unit_settles_yes": np.maximum(entailment_odds, contradiction_odds)[:, 1],
    }
    features = {name: np.zeros(len(texts)) for name in shortlisted}
    for name, values in shortlisted.items():
        features[name][list(shortlist)] = values
    return features


def _tokens(encoded: EncodedText, span: Span) -> np.ndarray:
    inside = (encoded.token_spans[:, 0] < span[1]) & (encoded.token_spans[:, 1] > span[0])
    return encoded.token_vectors[inside].astype(np.float32) if inside.any() else encoded.vector[None]


def _mean(vectors: np.ndarray) -> np.ndarray:
    return _unit_length(vectors.mean(axis=0))


def _unit_length(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
