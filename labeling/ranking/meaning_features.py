"""What sentence vectors and an entailment model say about each unit."""

from collections.abc import Sequence

import numpy as np

from clausewise.text_models import EncodedText, EntailmentModel, SentenceEncoder
from labeling.functions.case import Case
from labeling.ranking.choice import Features
from labeling.statements import UnitText, question_statement
from segmenter.units import Span

_LEAST_PROBABILITY = 1e-3


def texts_to_encode(question: str, texts: Sequence[UnitText]) -> list[str]:
    """Return what `vector_features` encodes: the question, each unit's words, and each unit's context."""
    return [question, *(text.words for text in texts), *(text.context for text in texts)]


def vector_features(case: Case, texts: Sequence[UnitText], encoder: SentenceEncoder) -> Features:
    """Return how close the question is to each unit: alone, within its context, and word by word."""
    question, *encoded = encoder.encode(texts_to_encode(case.question, texts))
    alone, contexts = encoded[: len(texts)], encoded[len(texts) :]
    in_context = [_tokens(context, text.span_in_context) for context, text in zip(contexts, texts, strict=True)]
    asked = [word for word in case.words if word.is_content] or case.words
    asked_vectors = np.array([_mean(_tokens(question, word[:2])) for word in asked] or [question.vector])
    weights = np.array([case.weights[word.stem] for word in asked] or [1.0])
    weights /= weights.sum()
    # For each unit, the cosine of each of the question's words with each of the unit's tokens.
    word_cosines = [asked_vectors @ _unit_length(tokens).T for tokens in in_context]
    best_by_word = np.array([cosines.max(axis=1) for cosines in word_cosines])
    closeness = {
        "cosine": np.array([unit.vector @ question.vector for unit in alone]),
        "cosine_in_context": np.array([_mean(tokens) @ question.vector for tokens in in_context]),
        "cosine_of_context": np.array([context.vector @ question.vector for context in contexts]),
        "word_recall": best_by_word @ weights,
        "word_precision": np.array([cosines.max(axis=0).mean() for cosines in word_cosines]),
        "closest_word": best_by_word.max(axis=1),
        "farthest_word": best_by_word.min(axis=1),
    }
    # A question about the text's topic is close to every unit, and a title is close to every question.
    topic = _mean(np.array([context.vector for context in contexts]))
    features = {name: 4 * (values - 0.4) for name, values in closeness.items()}
    return features | {
        "best_cosine": np.full(len(texts), features["cosine"].max()),
        "best_word_recall": np.full(len(texts), features["word_recall"].max()),
        "question_on_topic": np.full(len(texts), 4 * (topic @ question.vector - 0.4)),
        "unit_on_topic": np.array([4 * (topic @ unit.vector - 0.4) for unit in alone]),
    }


def entailment_pairs(question: str, text: UnitText) -> list[tuple[str, str]]:
    """Return two (premise, hypothesis) pairs: from Yes to the unit, and from the unit to Yes."""
    answer = question_statement(question)
    return [(answer, text.statement), (text.statement, answer)]


def entailment_features(
    question: str, texts: Sequence[UnitText], shortlist: Sequence[int], model: EntailmentModel
) -> Features:
    """Return whether Yes settles each unit of the `shortlist`, and the unit Yes. The other units get zeros."""
    pairs = [pair for index in shortlist for pair in entailment_pairs(question, texts[index])]
    probabilities = model.probabilities(pairs).reshape(len(shortlist), 2, 3).astype(float) + _LEAST_PROBABILITY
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
